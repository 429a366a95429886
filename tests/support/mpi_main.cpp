#include <portolan/comm/core/mpi.hpp>
#include <portolan/tests/support/run_tests.hpp>

int main(int argc, char** argv) {
  PORTOLAN_MPI(MPI_Init, &argc, &argv);
  const int status = portolan::test::run_tests(argc, argv);
  MPI_Finalize();
  return status;
}
