#pragma once

// The sums of a stencil, in the order that fixes their bits.

#include <cstdint>
#include <type_traits>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/arch/pack.hpp>
#include <portolan/portable/stencil.hpp>

namespace portolan::portable::stencil {

// The cells to update, in memory order: `planes` planes of `rows` rows of `length` cells.
struct Slab {
  const double* from;
  double* to;
  std::int64_t row;  // strides
  std::int64_t plane;
  std::uint32_t length;
  std::uint32_t rows;
  std::uint32_t planes;
};

// Each lane of the pack at `cell`, added to its two neighbours in the row. Only a CPU can load
// packs at any address, so a GPU takes the two cells beyond the ends singly, from `ends.before` and
// `ends.after`.
struct Ends {
  int before = -1;
  int after = 2;
};

template <class P>
KOKKOS_FORCEINLINE_FUNCTION P three(const double* cell, [[maybe_unused]] Ends ends) {
  const P middle = arch::load<P>(cell);
  if constexpr (std::is_class_v<P>) {
    return P{cell[ends.before], middle[0]} + middle + P{middle[1], cell[ends.after]};
  } else {
    return arch::load<P>(cell - 1) + middle + arch::load<P>(cell + 1);
  }
}

// The new values of the pack at `at` in Depth successive planes. These share many of their loads
// and partial sums, which the compiler finds once the loop is unrolled.
template <Stencil Kind, class P, int Depth>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<P, Depth> update(const Slab& slab, std::int64_t at,
                                                           Ends ends = {}) {
  const auto one = [](const double* cell) { return arch::load<P>(cell); };
  const auto nine = [&](const double* cell) {
    return three<P>(cell - slab.row, ends) + three<P>(cell, ends) + three<P>(cell + slab.row, ends);
  };
  Kokkos::Array<P, Depth> values;
  PORTOLAN_UNROLL(8)
  for (int k = 0; k < Depth; ++k) {
    const double* const below = slab.from + at + (k - 1) * slab.plane;
    const double* const cell = slab.from + at + k * slab.plane;
    const double* const above = slab.from + at + (k + 1) * slab.plane;
    if constexpr (Kind == Stencil::seven_point) {
      values[k] = (1.0 / 7) * (three<P>(cell, ends) + one(cell - slab.row) + one(cell + slab.row) +
                               one(below) + one(above));
    } else {
      values[k] = (1.0 / 27) * (nine(below) + nine(cell) + nine(above));
    }
  }
  return values;
}

}  // namespace portolan::portable::stencil
