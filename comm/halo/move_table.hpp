#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <portolan/comm/halo/move.hpp>
#include <portolan/comm/transport/buffer.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::comm::halo_impl {

/// The most base pointers in a launch of Walk::words, which carries them as kernel arguments.
inline constexpr std::size_t max_bases = 68;

/// Moves, stored where the launch that runs them can read them.
class MoveTable {
 public:
  MoveTable() = default;
  /// `label` names the launch to profilers.
  MoveTable(const char* label, Walk walk, std::vector<Move> moves);

  /// Whether such a table runs on the calling thread, which costs no launch.
  static bool works_inline(Walk walk, const std::vector<Move>& moves);

  /// Runs all moves in one launch. Walk::words queues it on `space`; Walk::rows returns when done.
  void run(const portable::Space& space, std::span<std::byte* const> bases) const;

 private:
  std::string label_;
  Walk walk_ = Walk::rows;
  bool inline_ = true;
  std::vector<Move> moves_;
  transport::Buffer on_device_;
};

}  // namespace portolan::comm::halo_impl
