#include <cstdlib>
#include <iostream>

#include <portolan/comm/core/mpi.hpp>
#include <portolan/portable/arch/runtime.hpp>
#include <portolan/tests/support/run_tests.hpp>

int main(int argc, char** argv) {
  namespace arch = portolan::portable::arch;
  constexpr int skipped = 77;
  if (const auto reason = arch::why_no_gpu()) {
    std::cerr << "skipped: these tests need a GPU: " << *reason << '\n';
    return skipped;
  }
  arch::open_gpu(0);  // a GPU-aware MPI looks for it as it starts
  int level = 0;
  PORTOLAN_MPI(MPI_Init_thread, &argc, &argv, MPI_THREAD_FUNNELED, &level);
  // Two threads expose a wrong split of work; more ranks than that already fill a small machine.
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const int usual = portolan::comm::size_of(MPI_COMM_WORLD) <= 2 ? 2 : 1;
  int status = 0;
  {
    const arch::Runtime runtime{asked != nullptr ? std::stoi(asked) : usual, 0};
    status = portolan::test::run_tests(argc, argv);
  }
  MPI_Finalize();
  return status;
}
