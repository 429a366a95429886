#include <portolan/portable/stencil.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/arch/pack.hpp>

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

// The new values of pack `at` in Depth successive planes. These share most of their loads and
// partial sums, which the compiler finds once the loop is unrolled.
template <Stencil Kind, class P, int Depth>
KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<P, Depth> update(const Slab& slab, std::int64_t at) {
  const auto one = [](const double* cell) { return arch::load<P>(cell); };
  const auto three = [&](const double* cell) { return one(cell - 1) + one(cell) + one(cell + 1); };
  const auto nine = [&](const double* cell) {
    return three(cell - slab.row) + three(cell) + three(cell + slab.row);
  };
  Kokkos::Array<P, Depth> values;
  PORTOLAN_UNROLL(16)
  for (int k = 0; k < Depth; ++k) {
    const double* const below = slab.from + at + (k - 1) * slab.plane;
    const double* const cell = slab.from + at + k * slab.plane;
    const double* const above = slab.from + at + (k + 1) * slab.plane;
    if constexpr (Kind == Stencil::seven_point) {
      values[k] = (1.0 / 7) * (three(cell) + one(cell - slab.row) + one(cell + slab.row) +
                               one(below) + one(above));
    } else {
      values[k] = (1.0 / 27) * (nine(below) + nine(cell) + nine(above));
    }
  }
  return values;
}

// For GPUs. A thread takes a column of Depth cells across the planes, and a group of threads a tile
// of each plane, so that the cells beside a thread's own are in its multiprocessor's cache.
template <Stencil Kind, int Depth, std::uint32_t Group>
struct Columns {
  Slab slab;
  int log_width;  // of a tile
  std::uint32_t tiles_along;
  std::uint32_t tiles_across;

  static void launch(const Space& space, const Slab& slab, std::uint32_t widest) {
    const std::uint32_t width = std::min(std::bit_ceil(slab.length), widest);
    const Columns columns{slab, std::countr_zero(width), (slab.length + width - 1) / width,
                          (slab.rows + Group / width - 1) / (Group / width)};
    const std::size_t groups = std::size_t{columns.tiles_along} * columns.tiles_across *
                               ((slab.planes + Depth - 1) / Depth);
    using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<Group, 1>>;
    Kokkos::parallel_for("portolan::jacobi", Policy{space, static_cast<int>(groups), Group},
                         columns);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const auto group = static_cast<std::uint32_t>(team.league_rank());
    const auto lane = static_cast<std::uint32_t>(team.team_rank());
    const std::uint32_t strip = group / tiles_along;
    const std::uint32_t i = ((group % tiles_along) << log_width) + (lane & ((1U << log_width) - 1));
    const std::uint32_t j = strip % tiles_across * (Group >> log_width) + (lane >> log_width);
    const std::uint32_t first = strip / tiles_across * Depth;
    if (i >= slab.length || j >= slab.rows) return;
    std::int64_t at = first * slab.plane + j * slab.row + i;
    if (first + Depth <= slab.planes) {
      const auto values = update<Kind, double, Depth>(slab, at);
      PORTOLAN_UNROLL(16)
      for (int k = 0; k < Depth; ++k) slab.to[at + k * slab.plane] = values[k];
    } else {
      for (std::uint32_t k = first; k < slab.planes; ++k, at += slab.plane)
        slab.to[at] = update<Kind, double, 1>(slab, at)[0];
    }
  }
};

// For CPUs. A thread takes some planes, and goes through them one band of rows at a time, so that
// the band's three planes stay in its second-level cache.
template <Stencil Kind, Stores Store>
struct Bands {
  using Pack = arch::HostPack<double>;
  static constexpr std::int64_t lanes = sizeof(Pack) / sizeof(double);
  static constexpr std::int64_t band_cells = 12 << 10;

  Slab slab;
  std::int64_t parts;

  static void launch(const Space& space, const Slab& slab) {
    const Bands bands{slab, space.concurrency()};
    Kokkos::parallel_for(
        "portolan::jacobi",
        Kokkos::RangePolicy<Space>{space, 0, static_cast<std::size_t>(bands.parts)}, bands);
  }

  static void update_row(const Slab& slab, std::int64_t at) {
    const std::int64_t end = at + slab.length;
    const auto single = [&] { slab.to[at] = update<Kind, double, 1>(slab, at)[0]; };
    for (; at < end && reinterpret_cast<std::uintptr_t>(slab.to + at) % sizeof(Pack) != 0; ++at)
      single();
    for (; at + lanes <= end; at += lanes) {
      const Pack value = update<Kind, Pack, 1>(slab, at)[0];
      if constexpr (Store == Stores::streaming) {
        arch::store_streaming(slab.to + at, value);
      } else {
        arch::store(slab.to + at, value);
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
    for (std::int64_t first = bound(mine.rows, !by_planes, 0); first < last_row; first += band) {
      for (std::int64_t k = bound(mine.planes, by_planes, 0); k < bound(mine.planes, by_planes, 1);
           ++k) {
        for (std::int64_t j = first; j < std::min(first + band, last_row); ++j)
          update_row(mine, k * mine.plane + j * mine.row);
      }
    }
    if constexpr (Store == Stores::streaming) arch::finish_streaming();
  }
};

template <Stencil Kind>
void launch(const Space& space, const Slab& slab, [[maybe_unused]] Stores stores) {
  if constexpr (arch::on_gpu) {
    Columns<Kind, 4, 256>::launch(space, slab, 64);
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
        !std::in_range<std::int32_t>(box.extent(d))) {
      throw std::invalid_argument{
          "jacobi needs a cell on every side of its box, and extents below 2^31"};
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
