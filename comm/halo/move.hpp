#pragma once
// Copies and sums between strided boxes, as a table that one launch can run. Needs no Kokkos.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <portolan/comm/halo/field_shape.hpp>

namespace portolan::comm::halo_impl {

/// A tile of work: up to three nested loops over one contiguous run of bytes.
struct Move {
  /// Addresses are relative to one of the launch's base pointers, so a table serves any fields of
  /// its shape. Plain arrays, because kernels index them.
  struct Side {
    std::int64_t offset = 0;
    std::int64_t step[3] = {};
    std::int32_t base = 0;
  };
  Side to;
  Side from;
  std::uint32_t run = 0;
  std::uint32_t count[3] = {1, 1, 1};
  WordOp op = WordOp::none;
  /// This many moves, from this one on, have the same target and must run in order on one thread.
  /// It is 0 for all but the first of them.
  std::uint8_t chain = 1;
};

/// Where a box starts, and the bytes between its neighbouring elements along each axis.
struct Region {
  std::int32_t base = 0;
  std::int64_t offset = 0;
  PerAxis strides{};
};

/// Axes from the fastest to the slowest.
using AxisOrder = std::array<std::uint8_t, max_axes>;

/// A box of elements. Unused axes have extent 1.
struct Block {
  PerAxis extents{};
  AxisOrder order{};
  std::int64_t element_bytes = 0;

  [[nodiscard]] std::int64_t bytes() const;
  /// The box laid out without gaps.
  [[nodiscard]] Region packed(std::int32_t base, std::int64_t offset) const;
};

/// How a table is walked.
enum class Walk {
  rows,   ///< a thread takes a tile, and moves whole runs: for CPUs
  words,  ///< the threads of a group take a word of the tile each: for GPUs
};

/// The threads that share a tile in Walk::words.
inline constexpr std::uint32_t lanes_per_tile = 256;

/// Appends the tiles that apply `op` from each of `sources`, in order, to `target`.
void add_moves(std::vector<Move>& moves, Walk walk, WordOp op, const Block& block,
               const Region& target, std::span<const Region> sources);

/// The bytes of cache lines that `move` touches on one side.
std::int64_t footprint(const Move& move);

}  // namespace portolan::comm::halo_impl
