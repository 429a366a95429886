#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <portolan/comm/communicator.hpp>
#include <portolan/comm/grid/decomposition.hpp>
#include <portolan/portable/box.hpp>

namespace portolan::comm {

using portable::Box;
using portable::Point;

template <std::size_t N>
struct GridOptions {
  /// The extents of the whole grid.
  Point<N> cells{};
  std::array<bool, N> periodic{};
  /// Ranks along each dimension. Zeros are filled in so that the fewest cells lie on cuts.
  std::array<int, N> ranks{};
  /// The extents of the pieces along each dimension. Where none are given, pieces differ by one
  /// cell at most, the larger first.
  std::array<std::vector<std::int64_t>, N> splits{};
  Placement placement = Placement::by_node;
};

namespace detail {

/// Collective. Throws std::invalid_argument on every rank unless all pass the same valid `spec`.
std::shared_ptr<const Decomposition> decompose(const Communicator& world, const GridSpec& spec);

/// The first N values of `values`, followed by `fill` if there are too few.
template <std::size_t N, class T, std::size_t M>
std::array<T, N> resized(const std::array<T, M>& values, const T& fill = {}) {
  std::array<T, N> result{};
  result.fill(fill);
  std::copy_n(values.begin(), std::min(N, M), result.begin());
  return result;
}

template <std::size_t N>
Box<N> resized(const Box<3>& box) {
  return {resized<N>(box.begin), resized<N>(box.end)};
}

}  // namespace detail

/// A box of cells in N dimensions, cut into one piece for each rank. Copies are cheap.
template <std::size_t N>
class Grid {
  static_assert(N >= 1 && N <= 3, "a Grid has 1, 2 or 3 dimensions");

 public:
  /// Collective. Throws std::invalid_argument, in the same words on every rank, if the options
  /// differ between ranks or some rank would get no cell.
  Grid(const Communicator& world, const GridOptions<N>& options)
      : world_{world},
        pieces_{
            detail::decompose(world, {.dimensions = N,
                                      .cells = detail::resized<3>(options.cells, std::int64_t{1}),
                                      .periodic = detail::resized<3>(options.periodic),
                                      .ranks = detail::resized<3>(options.ranks, 1),
                                      .splits = detail::resized<3>(options.splits),
                                      .placement = options.placement})} {}

  [[nodiscard]] const Communicator& communicator() const { return world_; }
  [[nodiscard]] Point<N> cells() const { return detail::resized<N>(pieces_->spec().cells); }
  [[nodiscard]] std::array<int, N> ranks() const {
    return detail::resized<N>(pieces_->spec().ranks);
  }

  /// The caller's position in the rank grid.
  [[nodiscard]] std::array<int, N> coordinates() const {
    return detail::resized<N>(pieces_->coordinates(world_.rank()));
  }

  /// The cells of the caller, or of `rank`, in global indices.
  [[nodiscard]] Box<N> piece() const { return piece(world_.rank()); }
  [[nodiscard]] Box<N> piece(int rank) const { return detail::resized<N>(pieces_->piece(rank)); }

  /// The rank `offset` pieces away from the caller, or none beyond a physical boundary.
  [[nodiscard]] std::optional<int> neighbour(const std::array<int, N>& offset) const {
    return pieces_->neighbour(world_.rank(), detail::resized<3>(offset));
  }

  /// For code that builds plans.
  [[nodiscard]] const detail::Decomposition& decomposition() const { return *pieces_; }

 private:
  Communicator world_;
  std::shared_ptr<const detail::Decomposition> pieces_;
};

}  // namespace portolan::comm
