#include <portolan/comm/halo/move.hpp>

#include <algorithm>

namespace portolan::comm::halo_impl {
namespace {

constexpr std::int64_t line_bytes = 64;

// Small enough that the lines of one tile are still in the first cache for the next, which is often
// the opposite face of the same rows.
constexpr std::int64_t row_tile_bytes = 16 << 10;

// One level of a loop nest. Its strides are those of `axis`; the innermost walks the words of a
// run.
struct Loop {
  std::int64_t count = 1;
  std::size_t axis = 0;
  std::int64_t tile = 1;
};

// The block as the fewest loops: an axis joins the loop before it if it continues it in all
// regions.
std::vector<Loop> nest(const Block& block, std::int64_t word, const Region& target,
                       std::span<const Region> sources) {
  std::vector<Loop> loops{{.count = block.element_bytes / word}};
  for (const std::size_t axis : block.order) {
    if (block.extents[axis] == 1) continue;
    const auto continues = [&](const Region& region) {
      const std::int64_t step = loops.size() == 1 ? word : region.strides[loops.back().axis];
      return region.strides[axis] == step * loops.back().count;
    };
    if (continues(target) && std::ranges::all_of(sources, continues)) {
      loops.back().count *= block.extents[axis];
    } else {
      loops.push_back({.count = block.extents[axis], .axis = axis});
    }
  }
  return loops;
}

void size_tiles(std::vector<Loop>& loops, Walk walk, std::int64_t word) {
  std::int64_t budget =
      walk == Walk::rows ? row_tile_bytes / word : 2 * std::int64_t{lanes_per_tile};
  for (std::size_t level = 0; level < std::min<std::size_t>(loops.size(), 4); ++level) {
    Loop& loop = loops[level];
    const std::int64_t tiles = (loop.count + budget - 1) / budget;
    loop.tile = (loop.count + tiles - 1) / tiles;
    const std::int64_t least = level == 0 && walk == Walk::rows ? line_bytes / word : 1;
    budget = std::max<std::int64_t>(budget / std::max(loop.tile, least), 1);
  }
}

Move::Side side_at(const Region& region, const std::vector<Loop>& loops,
                   const std::vector<std::int64_t>& at, std::int64_t word) {
  Move::Side side{.offset = region.offset + at[0] * word, .base = region.base};
  for (std::size_t level = 1; level < loops.size(); ++level) {
    const std::int64_t stride = region.strides[loops[level].axis];
    side.offset += at[level] * stride;
    if (level < 4) side.step[level - 1] = stride;
  }
  return side;
}

bool next_tile(const std::vector<Loop>& loops, std::vector<std::int64_t>& at) {
  for (std::size_t level = 0; level < loops.size(); ++level) {
    at[level] += loops[level].tile;
    if (at[level] < loops[level].count) return true;
    at[level] = 0;
  }
  return false;
}

}  // namespace

std::int64_t Block::bytes() const {
  std::int64_t total = element_bytes;
  for (const std::int64_t extent : extents) total *= extent;
  return total;
}

Region Block::packed(std::int32_t base, std::int64_t offset) const {
  Region region{.base = base, .offset = offset};
  std::int64_t stride = element_bytes;
  for (const std::size_t axis : order) {
    region.strides[axis] = stride;
    stride *= extents[axis];
  }
  return region;
}

void add_moves(std::vector<Move>& moves, Walk walk, WordOp op, const Block& block,
               const Region& target, std::span<const Region> sources) {
  if (block.bytes() == 0) return;
  const std::int64_t word = word_bytes(op);
  std::vector<Loop> loops = nest(block, word, target, sources);
  size_tiles(loops, walk, word);
  std::vector<std::int64_t> at(loops.size());
  const auto span_at = [&](std::size_t level) {
    if (level >= loops.size()) return std::uint32_t{1};
    return static_cast<std::uint32_t>(std::min(loops[level].tile, loops[level].count - at[level]));
  };
  do {
    Move move{.to = side_at(target, loops, at, word),
              .run = span_at(0) * static_cast<std::uint32_t>(word),
              .count = {span_at(1), span_at(2), span_at(3)},
              .op = op,
              .chain = static_cast<std::uint8_t>(sources.size())};
    for (const Region& source : sources) {
      move.from = side_at(source, loops, at, word);
      moves.push_back(move);
      move.chain = 0;
    }
  } while (next_tile(loops, at));
}

std::int64_t footprint(const Move& move) {
  return std::max<std::int64_t>(move.run, line_bytes) * move.count[0] * move.count[1] *
         move.count[2];
}

}  // namespace portolan::comm::halo_impl
