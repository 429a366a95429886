#pragma once

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/box.hpp>
#include <portolan/portable/stream.hpp>

namespace portolan::portable {

/// A cell becomes the mean of itself and its 6 or 26 neighbours.
enum class Stencil { seven_point, twenty_seven_point };

struct StencilOptions {
  Stencil stencil = Stencil::seven_point;
  Stores stores = Stores::cached;
};

using StencilField = Kokkos::View<double***, Memory>;

/// Queues one Jacobi update of the cells of `box`, from `from` into `to`. Throws
/// std::invalid_argument unless the two are different Views of one shape with a cell to spare on
/// every side of the box.
///
/// A cell's bits do not depend on the box that it is updated in. Terms are added in the order of
/// their addresses: for 7 points the cell's row, then the rows beside it, then the planes; for 27
/// the three rows of each plane are summed, then those sums, then the planes'.
void jacobi(const Space& space, const StencilField& from, const StencilField& to, const Box<3>& box,
            const StencilOptions& options = {});

}  // namespace portolan::portable
