#pragma once

#include <cstdint>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench {

/// Element `i` of the test array `seed`: a whole number from -16 to 16, never 0, in no order.
/// Sums and products of such numbers are exact even in float, so checks need no tolerance.
KOKKOS_INLINE_FUNCTION int pattern(std::uint64_t i, std::uint32_t seed) {
  auto mixed = static_cast<std::uint32_t>(i + (i >> 32)) * 0x9E3779B1U + seed;
  mixed = (mixed ^ (mixed >> 15)) * 0x85EBCA6BU;
  const int value = static_cast<int>(mixed >> 27) - 16;
  return value >= 0 ? value + 1 : value;
}

}  // namespace portolan::bench
