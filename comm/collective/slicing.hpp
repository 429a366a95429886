#pragma once

#include <algorithm>
#include <cstddef>

#include <portolan/comm/transport/buffer.hpp>

namespace portolan::comm::collective {

/// How a block is cut into pieces, and each piece into the slices that move in one round.
/// Cuts fall on multiples of a cache line, and so never inside an element that is reduced.
struct Slicing {
  static constexpr std::size_t grain = 64;

  std::size_t block = 0;
  std::size_t piece = 0;
  std::size_t slice = 0;
  std::size_t rounds = 0;

  Slicing() = default;
  /// `longest_slice` is a multiple of the grain.
  Slicing(std::size_t block_bytes, std::size_t pieces, std::size_t longest_slice)
      : block{block_bytes},
        piece{pieces == 1 ? block : transport::round_up((block + pieces - 1) / pieces, grain)},
        slice{std::min(piece, longest_slice)},
        rounds{slice == piece ? 1 : (piece + slice - 1) / slice} {}

  /// The distance between slots or boxes that each hold a slice.
  [[nodiscard]] std::size_t stride() const { return transport::round_up(slice, grain); }

  /// Where a slice starts in its block. The last pieces may be short or empty.
  [[nodiscard]] std::size_t start(int piece_index, std::size_t round) const {
    return std::min(block, piece_index * piece + std::min(piece, round * slice));
  }
  [[nodiscard]] std::size_t length(int piece_index, std::size_t round) const {
    return start(piece_index, round + 1) - start(piece_index, round);
  }
};

}  // namespace portolan::comm::collective
