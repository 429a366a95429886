#pragma once

#include <cstddef>
#include <vector>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::transport {

/// Where a rank runs. Nodes are numbered in the order of their lowest ranks, and the ranks of a
/// node in their own order.
struct Seat {
  int node = 0;
  int rank_in_node = 0;
};

/// Which ranks of a communicator can share memory.
class Topology {
 public:
  /// Collective. Ranks on one machine that pass different `group`s count as different nodes.
  Topology(MPI_Comm comm, int group);

  /// The ranks of the caller's node.
  [[nodiscard]] MPI_Comm node_comm() const { return node_.get(); }
  [[nodiscard]] int nodes() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] Seat seat() const { return mine_; }
  [[nodiscard]] Seat seat(int rank) const { return seats_[rank]; }
  [[nodiscard]] bool shares_node(int rank) const { return seats_[rank].node == mine_.node; }
  /// The ranks on `node`, ascending.
  [[nodiscard]] const std::vector<int>& members(int node) const { return members_[node]; }
  [[nodiscard]] int node_size() const { return static_cast<int>(members(mine_.node).size()); }
  /// Whether the ranks on this machine outnumber the cores that they may run on.
  [[nodiscard]] bool crowded() const { return crowded_; }

 private:
  OwnedComm node_;
  Seat mine_;
  std::vector<Seat> seats_;
  std::vector<std::vector<int>> members_;
  bool crowded_ = false;
};

}  // namespace portolan::comm::transport
