#include <portolan/comm/transport/slots.hpp>

#include <cstdint>
#include <vector>

#include <portolan/comm/transport/buffer.hpp>

namespace portolan::comm::transport {

std::vector<int> ranks_in_node(const Topology& topology, const MessageSizes& sizes) {
  std::vector<int> ranks;
  for (const auto& [peer, size] : sizes) ranks.push_back(topology.seat(peer).rank_in_node);
  return ranks;
}

Slots::Slots(const MessageSizes& sizes) {
  for (const auto& [peer, size] : sizes) {
    offsets[peer] = static_cast<std::ptrdiff_t>(bytes);
    bytes += round_up(size, 128);
  }
}

Offsets Slots::at_peers(MPI_Comm comm, const std::function<int(int)>& rank_in_comm) const {
  std::vector<std::int64_t> mine(size_of(comm));
  std::vector<std::int64_t> theirs(mine.size());
  for (const auto& [peer, offset] : offsets) mine[rank_in_comm(peer)] = offset;
  PORTOLAN_MPI(MPI_Alltoall, mine.data(), 1, MPI_INT64_T, theirs.data(), 1, MPI_INT64_T, comm);
  Offsets result = offsets;
  for (auto& [peer, offset] : result) offset = theirs[rank_in_comm(peer)];
  return result;
}

}  // namespace portolan::comm::transport
