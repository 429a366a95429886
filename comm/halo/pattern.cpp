#include <portolan/comm/halo/pattern.hpp>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <stdexcept>
#include <string>

namespace portolan::comm::halo_impl {
namespace {

using detail::Coordinates;
using Widths = std::array<int, 3>;

void check_width(const Decomposition& grid, std::size_t d, int width) {
  const std::string subject =
      "Halo: the width " + std::to_string(width) + " in dimension " + std::to_string(d);
  if (width < 0) throw std::invalid_argument{subject + " is negative"};
  const bool has_neighbours = grid.spec().periodic[d] || grid.spec().ranks[d] > 1;
  if (has_neighbours && width > grid.thinnest(d)) {
    throw std::invalid_argument{subject + " is beyond a neighbour's extent of " +
                                std::to_string(grid.thinnest(d)) + " (" + describe(grid.spec()) +
                                ")"};
  }
}

Box3 owned_by(const Decomposition& grid, int rank, const Widths& width) {
  const Box3 piece = grid.piece(rank);
  Box3 box;
  for (std::size_t d = 0; d < 3; ++d) {
    box.begin[d] = width[d];
    box.end[d] = width[d] + piece.extent(d);
  }
  return box;
}

Box3 rim_of(Box3 owned, const Coordinates& side, const Widths& width) {
  for (std::size_t d = 0; d < 3; ++d) {
    if (side[d] < 0) owned.end[d] = owned.begin[d] + width[d];
    if (side[d] > 0) owned.begin[d] = owned.end[d] - width[d];
  }
  return owned;
}

Box3 moved_out(Box3 rim, const Coordinates& side, const Widths& width) {
  for (std::size_t d = 0; d < 3; ++d) {
    rim.begin[d] += std::int64_t{side[d]} * width[d];
    rim.end[d] += std::int64_t{side[d]} * width[d];
  }
  return rim;
}

}  // namespace

Pattern::Pattern(const Decomposition& grid, int rank, const Widths& width, Neighbours neighbours)
    : dimensions_{grid.spec().dimensions},
      rank_{rank},
      owned_{owned_by(grid, rank, width)},
      interior_{owned_} {
  for (std::size_t d = 0; d < 3; ++d) {
    check_width(grid, d, width[d]);
    extents_[d] = owned_.end[d] + width[d];
  }
  for (int direction = 0; direction < 27; ++direction) {
    const Coordinates side{direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
    const int steps = std::abs(side[0]) + std::abs(side[1]) + std::abs(side[2]);
    if (steps == 0 || (steps > 1 && neighbours == Neighbours::faces)) continue;
    const Box3 rim = rim_of(owned_, side, width);
    const std::optional<int> peer = grid.neighbour(rank, side);
    if (!peer || rim.empty()) continue;
    const Coordinates back{-side[0], -side[1], -side[2]};
    const Box3 its_rim = rim_of(owned_by(grid, *peer, width), back, width);
    contacts_.push_back({.rank = *peer,
                         .rim = rim,
                         .ghost = moved_out(rim, side, width),
                         .its_rim = its_rim,
                         .its_ghost = moved_out(its_rim, back, width)});
    for (std::size_t d = 0; d < 3; ++d) {
      if (side[d] < 0) interior_.begin[d] = rim.end[d];
      if (side[d] > 0) interior_.end[d] = rim.begin[d];
    }
  }
  for (std::size_t d = 0; d < 3; ++d)
    interior_.end[d] = std::max(interior_.end[d], interior_.begin[d]);
}

std::vector<Box3> Pattern::boundary(const std::array<std::size_t, 3>& order) const {
  std::vector<Box3> boxes;
  Box3 rest = owned_;
  for (const std::size_t d : std::views::reverse(order)) {
    Box3 low = rest;
    Box3 high = rest;
    low.end[d] = rest.begin[d] = interior_.begin[d];
    high.begin[d] = rest.end[d] = interior_.end[d];
    for (const Box3& box : {low, high}) {
      if (!box.empty()) boxes.push_back(box);
    }
  }
  return boxes;
}

}  // namespace portolan::comm::halo_impl
