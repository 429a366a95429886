#pragma once
// How a grid is cut and which rank gets each piece. Needs neither MPI nor Kokkos. Grids of fewer
// than three dimensions are padded with dimensions of one cell.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <portolan/portable/box.hpp>

namespace portolan::comm {

/// Which rank gets which piece of a grid.
enum class Placement {
  by_node,     ///< the ranks of a node get a compact block of pieces
  rank_order,  ///< row-major, as MPI_Cart_create numbers them without reordering
};

namespace detail {

using Coordinates = std::array<int, 3>;

/// GridOptions, with the dimension count as a value.
struct GridSpec {
  std::size_t dimensions = 3;
  portable::Point<3> cells{1, 1, 1};
  std::array<bool, 3> periodic{};
  Coordinates ranks{1, 1, 1};
  std::array<std::vector<std::int64_t>, 3> splits;
  Placement placement = Placement::by_node;
};

/// Every setting of `spec`, in words.
std::string describe(const GridSpec& spec);

/// The first `count` values, as in 64x64x32.
template <class Values>
std::string join_extents(const Values& values, std::size_t count) {
  std::string text;
  for (std::size_t d = 0; d < count; ++d) {
    text.append(d == 0 ? "" : "x").append(std::to_string(values[d]));
  }
  return text;
}

class Decomposition {
 public:
  /// `nodes` lists the ranks of each node. Where two rank grids cut equally many cells, the one
  /// with fewer cuts across dimension `contiguous` wins. Throws std::invalid_argument.
  Decomposition(GridSpec spec, const std::vector<std::vector<int>>& nodes, std::size_t contiguous);

  /// With the rank grid filled in.
  [[nodiscard]] const GridSpec& spec() const { return spec_; }
  [[nodiscard]] Coordinates coordinates(int rank) const;
  /// In global indices.
  [[nodiscard]] portable::Box<3> piece(int rank) const;
  /// The rank `offset` pieces away from `rank`, or none beyond a physical boundary.
  [[nodiscard]] std::optional<int> neighbour(int rank, const Coordinates& offset) const;
  /// The smallest extent that any rank has in dimension `d`.
  [[nodiscard]] std::int64_t thinnest(std::size_t d) const;

 private:
  GridSpec spec_;
  std::array<std::vector<std::int64_t>, 3> cuts_;
  std::vector<int> rank_of_piece_;
  std::vector<int> piece_of_rank_;
};

}  // namespace detail
}  // namespace portolan::comm
