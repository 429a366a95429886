#pragma once

// How a GPU's threads go through a stencil's cells.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <portolan/portable/arch/groups.hpp>
#include <portolan/portable/stencil/terms.hpp>

namespace portolan::portable::stencil {

// A thread takes an aligned pack of Lanes cells in a few planes, and a group of threads a
// tile of each, so that the cells beside a thread's own are in its multiprocessor's cache.
template <Stencil Kind, int Lanes>
struct Columns {
  using Pack = arch::Pack<double, Lanes>;
  static constexpr int depth = Lanes == 2 ? 3 : 4;
  static constexpr std::uint32_t widest = Lanes == 2 ? 32 : 128;
  static constexpr std::uint32_t group_size = 256;

  Slab slab;
  int lead;       // cells of a row's first pack that lie before the box
  int log_width;  // of a tile, in packs
  std::uint32_t tiles_along;
  std::uint32_t tiles_across;

  static void launch(const Space& space, const Slab& slab) {
    const auto lead =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(slab.to) / sizeof(double) % Lanes);
    const std::uint32_t packs = (lead + slab.length + Lanes - 1) / Lanes;
    const std::uint32_t width = std::min(std::bit_ceil(packs), widest);
    const std::uint32_t height = group_size / width;
    const Columns columns{slab, lead, std::countr_zero(width), (packs + width - 1) / width,
                          (slab.rows + height - 1) / height};
    const std::size_t tiles = std::size_t{columns.tiles_along} * columns.tiles_across;
    arch::launch_groups<group_size>("portolan::jacobi", space,
                                    tiles * ((slab.planes + depth - 1) / depth), columns);
  }

  template <int Planes>
  KOKKOS_FORCEINLINE_FUNCTION void column(std::int64_t at, int i) const {
    const bool first = i >= 0;
    const bool last = i + Lanes <= static_cast<int>(slab.length);
    const auto values = update<Kind, Pack, Planes>(slab, at, {first ? -1 : 0, last ? 2 : 1});
    PORTOLAN_UNROLL(8)
    for (int k = 0; k < Planes; ++k) {
      double* const to = slab.to + at + k * slab.plane;
      if (Lanes == 1 || (first && last)) {
        arch::store(to, values[k]);
      } else if constexpr (Lanes == 2) {
        to[first ? 0 : 1] = first ? values[k][0] : values[k][1];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t group, std::uint32_t lane) const {
    const std::uint32_t strip = group / tiles_along;
    const std::uint32_t pack =
        ((group % tiles_along) << log_width) + (lane & ((1U << log_width) - 1));
    const int i = static_cast<int>(pack) * Lanes - lead;
    const std::uint32_t j = strip % tiles_across * (group_size >> log_width) + (lane >> log_width);
    const std::uint32_t k = strip / tiles_across * depth;
    if (i >= static_cast<int>(slab.length) || j >= slab.rows) return;
    const std::int64_t at = k * slab.plane + j * slab.row + i;
    if (k + depth <= slab.planes) return column<depth>(at, i);
    for (std::uint32_t rest = 0; k + rest < slab.planes; ++rest)
      column<1>(at + rest * slab.plane, i);
  }
};

}  // namespace portolan::portable::stencil
