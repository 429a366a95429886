#include <portolan/portable/stencil.hpp>

#include <cmath>
#include <stdexcept>
#include <utility>

#include <gtest/gtest.h>

#include <portolan/comm/halo.hpp>

namespace portolan::portable {
namespace {

template <class Visit>
void for_cells(const Box<3>& box, Visit visit) {
  for (auto i = box.begin[0]; i < box.end[0]; ++i) {
    for (auto j = box.begin[1]; j < box.end[1]; ++j) {
      for (auto k = box.begin[2]; k < box.end[2]; ++k) visit(i, j, k);
    }
  }
}

// Five steps within walls of zeros in the last dimension. With several ranks they overlap and
// stream.
auto solve(const comm::Grid<3>& grid, Stencil stencil) {
  StencilField u = comm::make_field<StencilField>("u", grid, 1);
  StencilField next = comm::make_field<StencilField>("next", grid, 1);
  const auto host = Kokkos::create_mirror(u);
  const Point<3> origin = grid.piece().begin;
  for_cells(grid.piece(), [&](auto i, auto j, auto k) {
    host(i - origin[0] + 1, j - origin[1] + 1, k - origin[2] + 1) =
        std::sin(static_cast<double>(i * 1009 + j * 37 + k));
  });
  Kokkos::deep_copy(u, host);

  comm::Halo halo{grid, u};
  for (int step = 0; step < 5; ++step, std::swap(u, next)) {
    if (grid.communicator().size() == 1) {
      halo.exchange(u);
      jacobi({}, u, next, halo.owned(), {stencil});
      continue;
    }
    auto pending = halo.start(u);
    jacobi({}, u, next, halo.interior(), {stencil, Stores::streaming});
    pending.wait();
    for (const Box<3>& box : halo.boundary()) jacobi({}, u, next, box, {stencil});
  }
  Kokkos::deep_copy(host, u);
  return host;
}

TEST(Jacobi, AnyNumberOfRanksGivesTheBitsOfOne) {
  const comm::Communicator world{MPI_COMM_WORLD};
  const comm::Communicator alone{MPI_COMM_SELF};
  for (const Point<3>& cells : {Point<3>{23, 17, 41}, {40, 12, 40}, {4, 70, 3}, {5, 21, 2100}}) {
    for (const Stencil stencil : {Stencil::seven_point, Stencil::twenty_seven_point}) {
      const comm::GridOptions<3> options{.cells = cells, .periodic = {true, true, false}};
      const comm::Grid<3> grid{world, options};
      const auto part = solve(grid, stencil);
      const auto whole = solve({alone, options}, stencil);
      const Point<3> origin = grid.piece().begin;
      int wrong = 0;
      for_cells(grid.piece(), [&](auto i, auto j, auto k) {
        const double value = part(i - origin[0] + 1, j - origin[1] + 1, k - origin[2] + 1);
        wrong += value != whole(i + 1, j + 1, k + 1) || value == 0 ? 1 : 0;
      });
      EXPECT_EQ(wrong, 0);
    }
  }
}

TEST(Jacobi, RefusesToReadBeyondItsViews) {
  const StencilField u{"u", 4, 4, 4};
  const StencilField next{"next", 4, 4, 4};
  EXPECT_THROW(jacobi({}, u, next, {{0, 1, 1}, {3, 3, 3}}), std::invalid_argument);
  EXPECT_THROW(jacobi({}, u, next, {{1, 1, 1}, {3, 3, 4}}), std::invalid_argument);
  EXPECT_THROW(jacobi({}, u, u, {{1, 1, 1}, {3, 3, 3}}), std::invalid_argument);
  EXPECT_THROW(jacobi({}, u, StencilField{"wide", 4, 5, 4}, {{1, 1, 1}, {3, 3, 3}}),
               std::invalid_argument);
}

}  // namespace
}  // namespace portolan::portable
