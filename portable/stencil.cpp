#include <portolan/portable/stencil.hpp>

#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <portolan/portable/stencil/bands.hpp>
#include <portolan/portable/stencil/columns.hpp>

namespace portolan::portable {
namespace {

using stencil::Bands;
using stencil::Columns;
using stencil::Slab;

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
