#pragma once
// Checks a call's Views, and works out the order in which their elements travel.

#include <cstddef>
#include <cstdint>

#include <portolan/comm/collective/call.hpp>

namespace portolan::comm::collective {

/// The input or the output. One that this rank has no use for has no bytes.
struct Side {
  std::byte* data = nullptr;
  std::size_t bytes = 0;  ///< Packed.
  portable::Strides strides;
};

enum class Overlap : std::uint8_t {
  none,      ///< Or none that matters, as one of the two is packed into a buffer anyway.
  in_place,  ///< One and the same View, or one is this rank's block of the other.
  other,
};

struct Operands {
  /// Throws std::invalid_argument if the root or the shapes of the Views make no sense.
  Operands(const Call& call, int rank, int ranks);

  Side input;
  Side output;
  std::size_t block_bytes = 0;
  Overlap overlap = Overlap::none;
  /// Differs between ranks whose elements travel in different orders; 0 for the last index fastest.
  std::uint32_t order = 0;
};

}  // namespace portolan::comm::collective
