#pragma once

#include <cstdint>
#include <vector>

#include <portolan/comm/transport/flag.hpp>
#include <portolan/comm/transport/segment.hpp>
#include <portolan/comm/transport/waiter.hpp>

namespace portolan::comm::transport {

/// Counts a rank's rounds for its peers on the node, in the Flag at the start of each rank's part
/// of a host segment.
class Signal {
 public:
  Signal(const Segment& segment, int me, const std::vector<int>& peers, const Waiter& waiter)
      : mine_{reinterpret_cast<Flag*>(segment.part(me))}, waiter_{waiter} {
    for (const int peer : peers)
      theirs_.push_back(reinterpret_cast<const Flag*>(segment.part(peer)));
  }

  /// How often it has been raised.
  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  void raise() { mine_->raise_to(++rounds_); }

  [[nodiscard]] bool peers_reached(std::uint64_t round) const {
    bool all = true;  // no early exit, so that the cache misses overlap
    for (const Flag* flag : theirs_) all &= flag->reached(round);
    return all;
  }
  /// Returns when every peer has raised its signal as often as the caller.
  void await_peers() const {
    waiter_.until([&] { return peers_reached(rounds_); });
  }

 private:
  Flag* mine_;
  std::vector<const Flag*> theirs_;
  Waiter waiter_;
  std::uint64_t rounds_ = 0;
};

}  // namespace portolan::comm::transport
