#include <portolan/comm/halo/layout.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include <portolan/comm/transport/buffer.hpp>

namespace portolan::comm::halo_impl {

bool Layout::summable() const {
  return std::ranges::count(fields, WordOp::none, &FieldShape::add) == 0;
}

Block Layout::block(std::size_t field, const Box3& box) const {
  const FieldShape& shape = fields[field];
  Block result{.order = orders[field], .element_bytes = shape.element_bytes};
  result.extents.fill(1);
  for (std::size_t axis = 0; axis < shape.axes; ++axis) {
    result.extents[axis] = axis < pattern.dimensions() ? box.extent(axis) : shape.extents[axis];
  }
  return result;
}

Region Layout::region(std::size_t base, const PerAxis& strides, const Box3& box) const {
  Region result{.base = static_cast<std::int32_t>(base), .strides = strides};
  for (std::size_t d = 0; d < pattern.dimensions(); ++d) result.offset += box.begin[d] * strides[d];
  return result;
}

std::map<int, std::size_t> Layout::message_bytes() const {
  std::map<int, std::size_t> bytes;
  for (const Contact& contact : pattern.contacts()) {
    for (std::size_t field = 0; field < fields.size(); ++field) {
      bytes[contact.rank] += padded_bytes(block(field, contact.rim));
    }
  }
  return bytes;
}

std::int64_t padded_bytes(const Block& block) {
  return static_cast<std::int64_t>(transport::round_up(block.bytes(), 8));
}

AxisOrder order_of(const FieldShape& shape) {
  AxisOrder order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order.begin(), order.begin() + shape.axes, {}, [&](std::size_t axis) {
    return std::pair{shape.strides[axis], shape.extents[axis]};
  });
  return order;
}

}  // namespace portolan::comm::halo_impl
