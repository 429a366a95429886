#include <portolan/bench/harness/guard.hpp>

#include <csignal>
#include <cstdio>

#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {

int guarded(ExitStatus (*body)(int argc, char** argv), int argc, char** argv) {
  const bool first = is_first_process();
  const bool launched = under_launcher();
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails, as on a full disk
  try {
    const ExitStatus status = body(argc, argv);
    write_to_stdout("");
    return static_cast<int>(status);
  } catch (const InputError& error) {
    if (first) fmt::print(stderr, "error: {}\n", error.what());
    if (comm::mpi_is_running()) MPI_Finalize();
    return static_cast<int>(ExitStatus::bad_input);
  } catch (const std::exception& error) {
    const bool lost_output = std::ferror(stdout) != 0;  // {fmt} throws, but names no file
    const auto status = static_cast<int>(lost_output ? ExitStatus::bad_input : ExitStatus::failed);
    fmt::print(stderr, "error: {}{}\n", lost_output ? "cannot write to stdout: " : "",
               error.what());
    if (comm::mpi_is_running()) launched ? MPI_Abort(MPI_COMM_WORLD, status) : MPI_Finalize();
    return status;
  }
}

}  // namespace portolan::bench
