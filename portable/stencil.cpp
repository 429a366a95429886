#include <portolan/portable/stencil.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <portolan/portable/arch/groups.hpp>
#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/arch/pack.hpp>
#include <portolan/portable/arch/prefetch.hpp>

namespace portolan::portable {
namespace {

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

// For GPUs. A thread takes an aligned pack of Lanes cells in a few planes, and a group of threads a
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

// For CPUs. A thread takes some planes, and goes through them one band of rows at a time, so that
// the band's three planes stay in its second-level cache.
template <Stencil Kind, Stores Store>
struct Bands {
  // Few of a stencil's loads are aligned, and packs of 64 bytes would each span two cache lines.
  static constexpr int lanes = std::min(arch::host_vector_bytes, 32) / sizeof(double);
  using Pack = arch::HostPack<double, lanes>;
  static constexpr std::int64_t line_cells = 8;
  static constexpr std::int64_t band_cells = 16 << 10;
  static constexpr std::int64_t prefetch_cells = 1 << 10;

  Slab slab;
  std::int64_t parts;

  static void launch(const Space& space, const Slab& slab) {
    const Bands bands{slab, space.concurrency()};
    Kokkos::parallel_for(
        "portolan::jacobi",
        Kokkos::RangePolicy<Space>{space, 0, static_cast<std::size_t>(bands.parts)}, bands);
  }

  // Prefetches for the row `ahead` cells on: what it will be the first to read, and the line at its
  // start, which it shares with ghosts and so cannot stream.
  static void update_row(const Slab& slab, std::int64_t at, std::int64_t ahead) {
    constexpr std::int64_t bytes = sizeof(double);
    const std::int64_t unread = (ahead + slab.plane) * bytes;
    const std::int64_t end = at + slab.length;
    for (const std::int64_t edge : {at, end - 1}) {
      arch::prefetch_line<arch::Intent::write>(slab.to + edge, ahead * bytes);
      arch::prefetch_line(slab.from + edge, unread);
    }
    const auto single = [&] { slab.to[at] = update<Kind, double, 1>(slab, at)[0]; };
    for (; at < end && reinterpret_cast<std::uintptr_t>(slab.to + at) % (line_cells * bytes) != 0;
         ++at)
      single();
    for (; at + line_cells <= end; at += line_cells) {
      arch::prefetch_line(slab.from + at, unread);
      Pack values[line_cells / lanes];
      for (std::int64_t p = 0; p * lanes < line_cells; ++p)
        values[p] = update<Kind, Pack, 1>(slab, at + p * lanes)[0];
      for (std::int64_t p = 0; p * lanes < line_cells; ++p) {
        double* const to = slab.to + at + p * lanes;
        Store == Stores::streaming ? arch::store_streaming(to, values[p])
                                   : arch::store(to, values[p]);
      }
    }
    for (; at < end; ++at) single();
  }

  void operator()(std::int64_t part) const {
    const Slab mine = slab;
    // A slab of few planes is divided by rows instead.
    const bool by_planes = mine.planes >= std::min<std::int64_t>(mine.rows, 4 * parts);
    const auto bound = [&](std::int64_t count, bool divided, std::int64_t side) {
      return divided ? count * (part + side) / parts : count * side;
    };
    const std::int64_t last_row = bound(mine.rows, !by_planes, 1);
    const std::int64_t band = std::max<std::int64_t>(band_cells / mine.length, 4);
    const std::int64_t rows_ahead = std::clamp<std::int64_t>(prefetch_cells / mine.length, 1, 16);
    for (std::int64_t first = bound(mine.rows, !by_planes, 0); first < last_row; first += band) {
      const std::int64_t last = std::min(first + band, last_row);
      for (std::int64_t k = bound(mine.planes, by_planes, 0); k < bound(mine.planes, by_planes, 1);
           ++k) {
        for (std::int64_t j = first; j < last; ++j) {
          const std::int64_t wrap =
              j + rows_ahead < last ? 0 : mine.plane - (last - first) * mine.row;
          update_row(mine, k * mine.plane + j * mine.row, rows_ahead * mine.row + wrap);
        }
      }
    }
    if constexpr (Store == Stores::streaming) arch::finish_streaming();
  }
};

template <Stencil Kind>
void launch(const Space& space, const Slab& slab, [[maybe_unused]] Stores stores) {
  if constexpr (arch::on_gpu) {
    // Pairs of cells need all rows of both Views aligned alike, and too many registers for 27
    // points.
    const auto skew =
        reinterpret_cast<std::uintptr_t>(slab.from) ^ reinterpret_cast<std::uintptr_t>(slab.to);
    constexpr int most_lanes = Kind == Stencil::seven_point ? 2 : 1;
    const bool aligned = (slab.row | slab.plane) % 2 == 0 && skew % 16 == 0;
    aligned ? Columns<Kind, most_lanes>::launch(space, slab)
            : Columns<Kind, 1>::launch(space, slab);
  } else if (stores == Stores::streaming) {
    Bands<Kind, Stores::streaming>::launch(space, slab);
  } else {
    Bands<Kind, Stores::cached>::launch(space, slab);
  }
}

Slab slab_of(const StencilField& from, const StencilField& to, const Box<3>& box) {
  std::int64_t offset = 0;
  for (std::size_t d = 0; d < 3; ++d) {
    if (from.extent(d) != to.extent(d) || from.stride(d) != to.stride(d) ||
        from.data() == to.data()) {
      throw std::invalid_argument{"jacobi needs two different Views of one shape"};
    }
    if (box.begin[d] < 1 || std::cmp_greater_equal(box.end[d], from.extent(d)) ||
        !std::in_range<std::int32_t>(2 * box.extent(d))) {
      throw std::invalid_argument{
          "jacobi needs a cell on every side of its box, and extents below 2^30"};
    }
    offset += box.begin[d] * static_cast<std::int64_t>(from.stride(d));
  }
  constexpr std::size_t slow =
      std::is_same_v<StencilField::array_layout, Kokkos::LayoutLeft> ? 2 : 0;
  const auto count = [&](std::size_t d) { return static_cast<std::uint32_t>(box.extent(d)); };
  return {from.data() + offset,
          to.data() + offset,
          static_cast<std::int64_t>(from.stride(1)),
          static_cast<std::int64_t>(from.stride(slow)),
          count(2 - slow),
          count(1),
          count(slow)};
}

}  // namespace

void jacobi(const Space& space, const StencilField& from, const StencilField& to, const Box<3>& box,
            const StencilOptions& options) {
  if (box.empty()) return;
  const Slab slab = slab_of(from, to, box);
  if (options.stencil == Stencil::seven_point) {
    launch<Stencil::seven_point>(space, slab, options.stores);
  } else {
    launch<Stencil::twenty_seven_point>(space, slab, options.stores);
  }
}

}  // namespace portolan::portable
