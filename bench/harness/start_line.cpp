#include <portolan/bench/harness/start_line.hpp>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {

StartLine::StartLine(MPI_Comm comm) : comm_{comm}, alone_{comm::size_of(comm) == 1} {}

void StartLine::wait() {
  if (!alone_) PORTOLAN_MPI(MPI_Barrier, comm_);
}

}  // namespace portolan::bench
