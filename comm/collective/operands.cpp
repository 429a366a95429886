#include <portolan/comm/collective/operands.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include <portolan/comm/collective/program.hpp>

namespace portolan::comm::collective {
namespace {

/// The dimensions from the slowest to the fastest.
using Order = std::array<int, portable::Strides::max_dimensions>;
constexpr Order by_index{0, 1, 2, 3, 4, 5, 6, 7};

/// Dimensions of extent 1 keep their place, since their strides are arbitrary.
Order by_memory(const Array& array) {
  Order order = by_index;
  for (int a = 0; a < array.dimensions; ++a) {
    for (int b = a + 1; b < array.dimensions; ++b) {
      if (array.extents[a] > 1 && array.extents[b] > 1 &&
          array.strides[order[a]] < array.strides[order[b]]) {
        std::swap(order[a], order[b]);
      }
    }
  }
  return order;
}

/// Merges the dimensions that are contiguous in `order`, which is usually all of them.
void lay_out(Side& side, const Array& array, const Order& order, std::size_t element_bytes) {
  portable::Strides& strides = side.strides;
  side.data = array.data;
  side.bytes = strides.run_bytes = element_bytes;
  for (int place = array.dimensions - 1; place >= 0; --place) {
    const std::size_t extent = array.extents[order[place]];
    const std::size_t step = array.strides[order[place]] * element_bytes;
    const int last = strides.dimensions - 1;
    side.bytes *= extent;
    if (extent == 1) continue;
    if (last < 0 && step == strides.run_bytes) {
      strides.run_bytes *= extent;
    } else if (last >= 0 && step == strides.steps[last] * strides.extents[last]) {
      strides.extents[last] *= extent;
    } else {
      strides.extents[strides.dimensions] = extent;
      strides.steps[strides.dimensions++] = step;
    }
  }
  std::reverse(strides.extents, strides.extents + strides.dimensions);
  std::reverse(strides.steps, strides.steps + strides.dimensions);
}

/// Not std::equal, whose memcmp stalls on values that have only just been written.
bool same_extents(const Array& a, const Array& b) {
  bool same = a.dimensions == b.dimensions;
  for (int d = 0; same && d < a.dimensions; ++d) same = a.extents[d] == b.extents[d];
  return same;
}

std::string shape_of(const Array& array) {
  std::string shape;
  for (const std::size_t extent : std::span{array.extents}.first(array.dimensions)) {
    if (!shape.empty()) shape += 'x';
    shape += std::to_string(extent);
  }
  return shape.empty() ? "a scalar" : shape;
}

[[noreturn]] void refuse(const Call& call, int rank, const std::string& reason) {
  throw std::invalid_argument{std::string{name_of(call.collective)} + " on rank " +
                              std::to_string(rank) + ": " + reason};
}

[[noreturn]] void refuse_shapes(const Call& call, int rank, int ranks) {
  const std::string times = " must have " + std::to_string(ranks) + " times as many elements";
  std::string rule = "they must have the same extents";
  if (call.collective == Collective::allgather) rule = "the output" + times;
  if (call.collective == Collective::reduce_scatter) rule = "the input" + times;
  if (call.collective == Collective::alltoall) {
    rule = "both must have the same number of elements, a multiple of " + std::to_string(ranks);
  }
  refuse(call, rank,
         "the input is " + shape_of(call.input) + " and the output is " + shape_of(call.output) +
             ", but " + rule);
}

bool same_layout(const portable::Strides& a, const portable::Strides& b) {
  return a.run_bytes == b.run_bytes && a.dimensions == b.dimensions &&
         std::equal(a.extents, a.extents + a.dimensions, b.extents) &&
         std::equal(a.steps, a.steps + a.dimensions, b.steps);
}

Overlap overlap_of(const Side& input, const Side& output, std::ptrdiff_t in_place_bytes) {
  if (input.bytes == 0 || output.bytes == 0) return Overlap::none;
  const auto offset = static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(input.data) -
                                                  reinterpret_cast<std::uintptr_t>(output.data));
  if (!input.strides.contiguous() || !output.strides.contiguous()) {
    const bool same = offset == 0 && same_layout(input.strides, output.strides);
    return same ? Overlap::in_place : Overlap::none;
  }
  if (offset == in_place_bytes) return Overlap::in_place;
  const bool apart =
      std::cmp_greater_equal(offset, output.bytes) || std::cmp_greater_equal(-offset, input.bytes);
  return apart ? Overlap::none : Overlap::other;
}

}  // namespace

Operands::Operands(const Call& call, int rank, int ranks) {
  const Collective collective = call.collective;
  if (call.root < 0 || call.root >= ranks) {
    refuse(call, rank,
           "root " + std::to_string(call.root) + " is not one of the " + std::to_string(ranks) +
               " ranks");
  }
  const bool reads = has_input(collective, rank, call.root);
  const bool writes = has_output(collective, rank, call.root);
  // Where elements keep their indices, any order will do, and that of memory needs no packing.
  const bool elementwise = has_root(collective) || collective == Collective::allreduce;
  const Array& leading = reads ? call.input : call.output;
  const Order dimensions = elementwise && leading.dimensions > 1 ? by_memory(leading) : by_index;
  if (elementwise && reads && writes && !same_extents(call.input, call.output)) {
    refuse_shapes(call, rank, ranks);
  }
  if (reads) lay_out(input, call.input, dimensions, call.element_bytes);
  if (writes) lay_out(output, call.output, dimensions, call.element_bytes);
  for (int d = 0; d < leading.dimensions; ++d) order |= (dimensions[d] ^ d) << (3 * d);

  block_bytes = reads && collective != Collective::reduce_scatter ? input.bytes : output.bytes;
  if (collective == Collective::alltoall) {
    block_bytes = block_bytes / (call.element_bytes * ranks) * call.element_bytes;
  }
  if (!elementwise && (input.bytes != block_bytes * input_blocks(collective, ranks) ||
                       output.bytes != block_bytes * output_blocks(collective, ranks))) {
    refuse_shapes(call, rank, ranks);
  }
  if ((input.bytes > 0 && input.data == nullptr) || (output.bytes > 0 && output.data == nullptr)) {
    refuse(call, rank, "a View has elements but no memory");
  }
  overlap = overlap_of(
      input, output, in_place_offset(collective, rank) * static_cast<std::ptrdiff_t>(block_bytes));
}

}  // namespace portolan::comm::collective
