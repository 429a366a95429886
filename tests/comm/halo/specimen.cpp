#include <algorithm>
#include <cstring>
#include <numeric>

#include "specimen.hpp"

namespace portolan::test {
namespace {

using namespace comm::halo_impl;

std::uint64_t mix(std::uint64_t key, std::int64_t value) {
  key = (key ^ static_cast<std::uint64_t>(value)) * 0x9E3779B97F4A7C15ULL;
  return key ^ (key >> 29U);
}

std::uint64_t key_of(std::uint64_t salt, const comm::Point<3>& cell, int round, int ghost_of = -1) {
  return mix(mix(mix(mix(mix(salt, cell[0]), cell[1]), cell[2]), round), ghost_of);
}

}  // namespace

Setting draw_setting(const comm::Communicator& world, Random& random, int longest) {
  comm::detail::GridSpec spec{.dimensions =
                                  static_cast<std::size_t>(std::min(3, draw(random, 1, 4)))};
  const auto any_dimension = [&] { return draw(random, 0, static_cast<int>(spec.dimensions) - 1); };
  for (int left = world.size(), factor = 2; left > 1; ++factor) {
    for (; left % factor == 0; left /= factor) spec.ranks[any_dimension()] *= factor;
  }
  const std::size_t long_one = any_dimension();
  std::array<int, 3> width{};
  for (std::size_t d = 0; d < spec.dimensions; ++d) {
    const int thinnest =
        d == long_one && draw(random, 0, 1) == 0 ? draw(random, 1, longest) : draw(random, 1, 4);
    spec.cells[d] = thinnest * spec.ranks[d] + draw(random, 0, spec.ranks[d] - 1);
    if (draw(random, 0, 3) == 0) {
      spec.splits[d].resize(spec.ranks[d]);
      for (std::int64_t& cells : spec.splits[d]) cells = thinnest + draw(random, 0, 3);
      spec.cells[d] = std::reduce(spec.splits[d].begin(), spec.splits[d].end());
    }
    spec.periodic[d] = draw(random, 0, 2) != 0;
    width[d] = draw(random, 0, 7) == 0 ? 0 : draw(random, 1, std::min(thinnest, 3));
  }
  spec.placement = draw(random, 0, 1) == 0 ? comm::Placement::by_node : comm::Placement::rank_order;
  return {world,
          comm::detail::decompose(world, spec),
          {width, draw(random, 0, 2) == 0 ? comm::Neighbours::faces : comm::Neighbours::all}};
}

Specimen::Specimen(const Setting& setting, Random& random) : setting_{setting}, salt_{random()} {
  const int log_word = draw(random, 0, 3);
  const std::int64_t word = 1 << log_word;
  const std::size_t dimensions = setting.grid->spec().dimensions;
  shape_ = {
      .element_bytes = static_cast<std::uint32_t>(word * std::max(1, draw(random, -2, 5))),
      .axes = static_cast<std::uint8_t>(dimensions + std::max(0, draw(random, -2, 2))),
      .copy = std::array{WordOp::copy1, WordOp::copy2, WordOp::copy4, WordOp::copy8}[log_word],
      .add = std::array{WordOp::add_int8, WordOp::add_int16, WordOp::add_int32,
                        WordOp::add_int64}[log_word],
      .on_device = setting.on_device};
  const comm::Box<3> piece = setting.grid->piece(setting.world.rank());
  for (std::size_t axis = 0; axis < shape_.axes; ++axis) {
    shape_.extents[axis] =
        axis < dimensions ? piece.extent(axis) + 2 * std::int64_t{setting.options.width.cells[axis]}
                          : draw(random, 1, 3);
  }

  // Left, right, or any order with gaps, as a subview has.
  std::vector<std::size_t> order(shape_.axes);
  std::iota(order.begin(), order.end(), 0);
  const int layout = draw(random, 0, 2);
  if (layout == 1) std::ranges::reverse(order);
  if (layout == 2) std::ranges::shuffle(order, random);
  std::int64_t bytes = std::int64_t{shape_.element_bytes} * (layout == 2 ? draw(random, 1, 2) : 1);
  for (const std::size_t axis : order) {
    shape_.strides[axis] = bytes;
    bytes *= shape_.extents[axis] + (layout == 2 ? draw(random, 0, 1) : 0);
  }

  for (std::int64_t at = 0; at < shape_.element_bytes; at += word) word_offsets_.push_back(at);
  for (std::size_t axis = dimensions; axis < shape_.axes; ++axis) {
    for (const std::int64_t offset : std::vector{word_offsets_}) {
      for (std::int64_t i = 1; i < shape_.extents[axis]; ++i)
        word_offsets_.push_back(offset + i * shape_.strides[axis]);
    }
  }

  written_.resize(bytes, std::byte{0xA5});
  const auto place =
      setting.on_device ? comm::transport::Place::device : comm::transport::Place::host;
  if (setting.shared) {
    shared_ = std::make_unique<FieldMemory>(setting.world, place, bytes);
  } else {
    plain_ = {place, written_.size()};
  }
  data_ = shared_ ? shared_->data() : plain_.data();
}

void Specimen::for_cells_of(int rank, const std::function<void(const Visit&)>& visit) const {
  const comm::detail::GridSpec& spec = setting_.grid->spec();
  const comm::Box<3> piece = setting_.grid->piece(rank);
  const auto& width = setting_.options.width.cells;
  comm::Box<3> padded;
  for (std::size_t d = 0; d < 3; ++d) padded.end[d] = piece.extent(d) + 2 * std::int64_t{width[d]};
  for (std::int64_t index = 0; index < padded.size(); ++index) {
    const Cell local{index / padded.end[2] / padded.end[1], index / padded.end[2] % padded.end[1],
                     index % padded.end[2]};
    Cell global{};
    int outside = 0;
    bool exists = true;
    for (std::size_t d = 0; d < 3; ++d) {
      const std::int64_t at = piece.begin[d] + local[d] - width[d];
      outside += at < piece.begin[d] || at >= piece.end[d] ? 1 : 0;
      exists = exists && (spec.periodic[d] || (at >= 0 && at < spec.cells[d]));
      global[d] = (at + spec.cells[d]) % spec.cells[d];
    }
    exists = exists && (outside <= 1 || setting_.options.neighbours == comm::Neighbours::all);
    visit({local, outside > 0, exists ? std::optional{global} : std::nullopt});
  }
}

void Specimen::put(std::vector<std::byte>& image, const Cell& local, std::uint64_t key,
                   bool add) const {
  std::byte* cell = image.data();
  for (std::size_t d = 0; d < setting_.grid->spec().dimensions; ++d)
    cell += local[d] * shape_.strides[d];
  const auto word = static_cast<std::size_t>(word_bytes(shape_.copy));
  for (const std::int64_t offset : word_offsets_) {
    std::uint64_t value = 0;  // little-endian
    if (add) std::memcpy(&value, cell + offset, word);
    key = mix(key, 1);
    value += key;
    std::memcpy(cell + offset, &value, word);
  }
}

void Specimen::write(int round) {
  const int me = setting_.world.rank();
  for_cells_of(me, [&](const Visit& cell) {
    put(written_, cell.local,
        cell.ghost ? key_of(salt_, cell.local, round, me)
                   : key_of(salt_, cell.global.value(), round),
        false);
  });
  portable::arch::copy_now(data_, written_.data(), written_.size());
}

std::size_t Specimen::wrong_after(Direction direction, int round) const {
  std::vector<std::byte> expected = written_;
  const int me = setting_.world.rank();
  if (direction == Direction::fill) {
    for_cells_of(me, [&](const Visit& cell) {
      if (cell.global) put(expected, cell.local, key_of(salt_, *cell.global, round), false);
    });
    return differences(expected);
  }
  const comm::Box<3> mine = setting_.grid->piece(me);
  for (int rank = 0; rank < setting_.world.size(); ++rank) {
    for_cells_of(rank, [&](const Visit& cell) {
      if (!cell.ghost || !cell.global) return;
      Cell local = *cell.global;
      for (std::size_t d = 0; d < 3; ++d) {
        if (local[d] < mine.begin[d] || local[d] >= mine.end[d]) return;
        local[d] += setting_.options.width.cells[d] - mine.begin[d];
      }
      put(expected, local, key_of(salt_, cell.local, round, rank), true);
    });
  }
  return differences(expected);
}

std::size_t Specimen::differences(const std::vector<std::byte>& expected) const {
  setting_.world.space().fence();
  std::vector<std::byte> found(expected.size());
  portable::arch::copy_now(found.data(), data_, found.size());
  return std::transform_reduce(found.begin(), found.end(), expected.begin(), std::size_t{0},
                               std::plus{}, std::not_equal_to{});
}

}  // namespace portolan::test
