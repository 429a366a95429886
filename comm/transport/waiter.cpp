#include <portolan/comm/transport/waiter.hpp>

#include <thread>

namespace portolan::comm::transport {

void Waiter::idle() const {
  // A probe that finds a message may return without progress, so ask for a tag that nobody sends.
  constexpr int unused_tag = 32767;
  int found = 0;
  PORTOLAN_MPI(MPI_Iprobe, MPI_ANY_SOURCE, unused_tag, comm_, &found, MPI_STATUS_IGNORE);
  std::this_thread::yield();
}

}  // namespace portolan::comm::transport
