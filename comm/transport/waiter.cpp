#include <portolan/comm/transport/waiter.hpp>

#include <thread>

namespace portolan::comm::transport {

void Waiter::idle(std::uint64_t turn) const {
  std::this_thread::yield();
  // Not on every turn, because a crowded MPI yields too.
  if (turn % 16 != 15) return;
  // A probe that finds a message may return without progress, so ask for a tag that nobody sends.
  constexpr int unused_tag = 32767;
  int found = 0;
  PORTOLAN_MPI(MPI_Iprobe, MPI_ANY_SOURCE, unused_tag, comm_, &found, MPI_STATUS_IGNORE);
}

}  // namespace portolan::comm::transport
