#pragma once
// Test data for the kernels.

#include <cstdint>

#include <portolan/bench/memory/pattern.hpp>

namespace portolan::bench::kernels {

/// Element i of a test array: a whole number from -2 to 2, never 0. Sums of up to four million
/// products are then exact in float, in any order.
struct Values {
  std::uint32_t seed;

  KOKKOS_INLINE_FUNCTION int operator()(std::size_t i) const {
    const int wide = pattern(i, seed);
    return (wide > 0 ? 1 : -1) * (1 + (wide & 1));
  }
};

/// No right result of a kernel on such values has a fraction.
struct Poison {
  KOKKOS_INLINE_FUNCTION double operator()(std::size_t /*i*/) const { return 0.5; }
};

}  // namespace portolan::bench::kernels
