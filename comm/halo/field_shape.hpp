#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace portolan::comm::halo_impl {

/// The most dimensions that a View has.
inline constexpr std::size_t max_axes = 8;
using PerAxis = std::array<std::int64_t, max_axes>;

/// What is done to each word of an element. Signed integers are added as unsigned ones.
enum class WordOp : std::uint8_t {
  none,
  copy1,
  copy2,
  copy4,
  copy8,
  add_int8,
  add_int16,
  add_int32,
  add_int64,
  add_float,
  add_double,
};

constexpr std::int64_t word_bytes(WordOp op) {
  switch (op) {
    case WordOp::copy2:
    case WordOp::add_int16:
      return 2;
    case WordOp::copy4:
    case WordOp::add_int32:
    case WordOp::add_float:
      return 4;
    case WordOp::copy8:
    case WordOp::add_int64:
    case WordOp::add_double:
      return 8;
    default:
      return 1;
  }
}

/// All that a plan knows of a field: everything but its address.
struct FieldShape {
  PerAxis extents{};
  PerAxis strides{};  ///< in bytes
  std::uint32_t element_bytes = 0;
  std::uint8_t axes = 0;
  WordOp copy = WordOp::none;
  WordOp add = WordOp::none;
  bool on_device = false;

  bool operator==(const FieldShape&) const = default;
};

}  // namespace portolan::comm::halo_impl
