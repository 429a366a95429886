#include <portolan/comm/grid/decomposition.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace portolan::comm::detail {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument{"Grid: " + cause};
}

int volume(const Coordinates& shape) { return shape[0] * shape[1] * shape[2]; }

int flatten(const Coordinates& at, const Coordinates& shape) {
  return (at[0] * shape[1] + at[1]) * shape[2] + at[2];
}

Coordinates unflatten(int index, const Coordinates& shape) {
  return {index / (shape[1] * shape[2]), index / shape[2] % shape[1], index % shape[2]};
}

// Every way to write `count` as a product of three factors, the largest first factor first.
std::vector<Coordinates> factorisations(int count) {
  std::vector<Coordinates> shapes;
  for (int a = count; a >= 1; --a) {
    if (count % a != 0) continue;
    for (int b = count / a; b >= 1; --b) {
      if (count / a % b == 0) shapes.push_back({a, b, count / a / b});
    }
  }
  return shapes;
}

// The area of the cuts that divide the grid into `pieces`, over the grid's volume.
double cut_area(const GridSpec& spec, const Coordinates& pieces) {
  double area = 0;
  for (std::size_t d = 0; d < 3; ++d) {
    const int cuts = spec.periodic[d] && pieces[d] > 1 ? pieces[d] : pieces[d] - 1;
    area += cuts / static_cast<double>(spec.cells[d]);
  }
  return area;
}

// Checks dimension `d`, and lets its splits fix its rank count.
void settle_dimension(GridSpec& spec, std::size_t d) {
  const std::string where = " in dimension " + std::to_string(d);
  if (spec.cells[d] < 1)
    refuse(std::to_string(spec.cells[d]) + " cells" + where + "; the least is 1");
  if (spec.ranks[d] < 0) refuse("a negative number of ranks" + where);
  const std::vector<std::int64_t>& splits = spec.splits[d];
  if (splits.empty()) return;
  std::int64_t left = spec.cells[d];
  for (const std::int64_t cells : splits) left = cells < 1 || left < cells ? -1 : left - cells;
  if (left != 0) {
    refuse("the splits" + where + " must be positive and add up to " +
           std::to_string(spec.cells[d]));
  }
  if (spec.ranks[d] != 0 && std::cmp_not_equal(spec.ranks[d], splits.size())) {
    refuse(std::to_string(splits.size()) + " splits for " + std::to_string(spec.ranks[d]) +
           " ranks" + where);
  }
  spec.ranks[d] = static_cast<int>(splits.size());
}

Coordinates choose_ranks(const GridSpec& spec, int ranks, std::size_t contiguous) {
  std::vector<Coordinates> shapes = factorisations(ranks);
  std::erase_if(shapes, [&](const Coordinates& shape) {
    for (std::size_t d = 0; d < 3; ++d) {
      if (shape[d] > spec.cells[d] || (spec.ranks[d] != 0 && shape[d] != spec.ranks[d]))
        return true;
    }
    return false;
  });
  if (shapes.empty()) {
    refuse("no rank grid of the form " + join_extents(spec.ranks, spec.dimensions) +
           " (0 is free) has " + std::to_string(ranks) + " ranks and gives each some of the " +
           join_extents(spec.cells, spec.dimensions) + " cells");
  }
  // Comparing floats lets areas that differ only by rounding tie.
  return std::ranges::min(shapes, {}, [&](const Coordinates& shape) {
    return std::tuple{static_cast<float>(cut_area(spec, shape)), shape[contiguous]};
  });
}

// How many blocks of `size` ranks to put along each dimension, for the least area between blocks.
Coordinates choose_blocks(const GridSpec& spec, int size) {
  std::vector<Coordinates> counts = factorisations(volume(spec.ranks) / size);
  std::erase_if(counts, [&](const Coordinates& count) {
    return spec.ranks[0] % count[0] + spec.ranks[1] % count[1] + spec.ranks[2] % count[2] != 0;
  });
  return std::ranges::min(counts, {},
                          [&](const Coordinates& count) { return cut_area(spec, count); });
}

// Each node takes whole blocks, the largest that fit every node's rank count.
std::vector<int> place_by_node(const GridSpec& spec, const std::vector<std::vector<int>>& nodes) {
  int size = 0;
  for (const std::vector<int>& node : nodes) size = std::gcd(size, static_cast<int>(node.size()));
  const Coordinates blocks = choose_blocks(spec, size);
  Coordinates block{};
  for (std::size_t d = 0; d < 3; ++d) block[d] = spec.ranks[d] / blocks[d];

  std::vector<int> piece_of_rank(volume(spec.ranks));
  int next = 0;
  for (const std::vector<int>& node : nodes) {
    for (const int rank : node) {
      const Coordinates outer = unflatten(next / size, blocks);
      Coordinates at = unflatten(next % size, block);
      for (std::size_t d = 0; d < 3; ++d) at[d] += outer[d] * block[d];
      piece_of_rank[rank] = flatten(at, spec.ranks);
      ++next;
    }
  }
  return piece_of_rank;
}

std::vector<std::int64_t> cut_positions(const GridSpec& spec, std::size_t d) {
  std::vector<std::int64_t> cuts{0};
  for (int piece = 0; piece < spec.ranks[d]; ++piece) {
    const std::int64_t even =
        spec.cells[d] / spec.ranks[d] + (piece < spec.cells[d] % spec.ranks[d] ? 1 : 0);
    cuts.push_back(cuts.back() + (spec.splits[d].empty() ? even : spec.splits[d][piece]));
  }
  return cuts;
}

}  // namespace

std::string describe(const GridSpec& spec) {
  std::string text = join_extents(spec.cells, spec.dimensions) + " cells on " +
                     join_extents(spec.ranks, spec.dimensions) + " ranks";
  for (std::size_t d = 0; d < spec.dimensions; ++d) {
    if (spec.periodic[d]) text += ", periodic in " + std::to_string(d);
    if (spec.splits[d].empty()) continue;
    text += ", split in " + std::to_string(d) + " as " +
            join_extents(spec.splits[d], spec.splits[d].size());
  }
  return text + (spec.placement == Placement::rank_order ? ", in rank order" : "");
}

Decomposition::Decomposition(GridSpec spec, const std::vector<std::vector<int>>& nodes,
                             std::size_t contiguous)
    : spec_{std::move(spec)} {
  int ranks = 0;
  for (const std::vector<int>& node : nodes) ranks += static_cast<int>(node.size());
  for (std::size_t d = 0; d < 3; ++d) settle_dimension(spec_, d);
  spec_.ranks = choose_ranks(spec_, ranks, contiguous);
  for (std::size_t d = 0; d < 3; ++d) cuts_[d] = cut_positions(spec_, d);

  if (spec_.placement == Placement::by_node) {
    piece_of_rank_ = place_by_node(spec_, nodes);
  } else {
    piece_of_rank_.resize(ranks);
    std::iota(piece_of_rank_.begin(), piece_of_rank_.end(), 0);
  }
  rank_of_piece_.resize(ranks);
  for (int rank = 0; rank < ranks; ++rank) rank_of_piece_[piece_of_rank_[rank]] = rank;
}

Coordinates Decomposition::coordinates(int rank) const {
  if (rank < 0 || std::cmp_greater_equal(rank, piece_of_rank_.size())) {
    refuse("there is no rank " + std::to_string(rank));
  }
  return unflatten(piece_of_rank_[rank], spec_.ranks);
}

portable::Box<3> Decomposition::piece(int rank) const {
  const Coordinates at = coordinates(rank);
  portable::Box<3> box;
  for (std::size_t d = 0; d < 3; ++d) {
    box.begin[d] = cuts_[d][at[d]];
    box.end[d] = cuts_[d][at[d] + 1];
  }
  return box;
}

std::optional<int> Decomposition::neighbour(int rank, const Coordinates& offset) const {
  Coordinates at = coordinates(rank);
  for (std::size_t d = 0; d < 3; ++d) {
    const int ranks = spec_.ranks[d];
    const std::int64_t moved = std::int64_t{at[d]} + offset[d];
    if (!spec_.periodic[d] && (moved < 0 || moved >= ranks)) return std::nullopt;
    at[d] = static_cast<int>((moved % ranks + ranks) % ranks);
  }
  return rank_of_piece_[flatten(at, spec_.ranks)];
}

std::int64_t Decomposition::thinnest(std::size_t d) const {
  return spec_.splits[d].empty() ? spec_.cells[d] / spec_.ranks[d]
                                 : std::ranges::min(spec_.splits[d]);
}

}  // namespace portolan::comm::detail
