#include <portolan/bench/harness/guard.hpp>

#include <portolan/bench/harness/launcher.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {

int guarded(ExitStatus (*body)(int argc, char** argv), int argc, char** argv) {
  const bool first = is_first_process();
  const bool launched = under_launcher();
  try {
    return static_cast<int>(body(argc, argv));
  } catch (const InputError& error) {
    if (first) fmt::print(stderr, "error: {}\n", error.what());
    if (comm::mpi_is_running()) MPI_Finalize();
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    if (comm::mpi_is_running()) {
      launched ? MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed)) : MPI_Finalize();
    }
    return static_cast<int>(ExitStatus::failed);
  }
}

}  // namespace portolan::bench
