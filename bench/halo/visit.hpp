#pragma once

#include <cstdint>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench::halo {

/// Three numbers, for the slowest dimension in memory first. A plain array, for kernels.
using Triple = Kokkos::Array<std::int64_t, 3>;

/// Cells of a field, in memory order.
struct Cells {
  Triple begin;
  Triple extent;

  [[nodiscard]] std::int64_t size() const { return extent[0] * extent[1] * extent[2]; }
};

/// One GPU thread's cell, or one CPU thread's plane or row, which it walks without dividing.
template <class Body>
struct Visitor {
  Cells cells;
  int fields;
  Body body;

  [[nodiscard]] KOKKOS_FUNCTION int parallel_dimension() const {
    return cells.extent[0] >= cells.extent[1] ? 0 : 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const Triple n = cells.extent;
    const Triple begin = cells.begin;
    const auto call = [&](int f, std::int64_t i, std::int64_t j, std::int64_t k) {
      body(f, Triple{{begin[0] + i, begin[1] + j, begin[2] + k}},
           ((f * n[0] + i) * n[1] + j) * n[2] + k);
    };
    const bool planes = parallel_dimension() == 0;
    for (int f = 0; f < fields; ++f) {
      if constexpr (portable::arch::on_gpu) {
        call(f, item / n[2] / n[1], item / n[2] % n[1], item % n[2]);
      } else {
        for (std::int64_t row = 0; row < n[planes ? 1 : 0]; ++row) {
          for (std::int64_t k = 0; k < n[2]; ++k)
            call(f, planes ? item : row, planes ? row : item, k);
        }
      }
    }
  }
};

/// Queues `body(f, at, index)` for each of `cells` in each of `fields` fields. `index` counts the
/// calls in memory order.
template <class Body>
void visit(const char* label, const Cells& cells, int fields, const Body& body) {
  const Visitor<Body> visitor{cells, fields, body};
  const std::int64_t items =
      portable::arch::on_gpu ? cells.size() : cells.extent[visitor.parallel_dimension()];
  Kokkos::parallel_for(
      label, Kokkos::RangePolicy<portable::Space, Kokkos::IndexType<std::int64_t>>{0, items},
      visitor);
}

}  // namespace portolan::bench::halo
