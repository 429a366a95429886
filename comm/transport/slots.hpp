#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include <portolan/comm/transport/topology.hpp>

namespace portolan::comm::transport {

/// The bytes that go to each peer in a round. As many come back.
using MessageSizes = std::map<int, std::size_t>;

/// Where each peer's message starts in a buffer.
using Offsets = std::map<int, std::ptrdiff_t>;

/// The peers' ranks within their node.
std::vector<int> ranks_in_node(const Topology& topology, const MessageSizes& sizes);

/// A buffer's messages, one after another and each on cache lines of its own.
struct Slots {
  explicit Slots(const MessageSizes& sizes);

  /// Collective over `comm`, in which a peer has the rank `rank_in_comm(peer)`. Where the caller's
  /// message starts in each peer's buffer.
  [[nodiscard]] Offsets at_peers(MPI_Comm comm, const std::function<int(int)>& rank_in_comm) const;

  Offsets offsets;
  std::size_t bytes = 0;
};

}  // namespace portolan::comm::transport
