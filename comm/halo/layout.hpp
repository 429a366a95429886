#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <portolan/comm/halo/field_shape.hpp>
#include <portolan/comm/halo/move.hpp>
#include <portolan/comm/halo/pattern.hpp>

namespace portolan::comm::halo_impl {

/// Where a rank's cells lie in its fields and in its messages. Needs neither MPI nor Kokkos.
///
/// There is one message for each peer. It holds a block for each contact and field.
struct Layout {
  Pattern pattern;
  std::vector<FieldShape> fields;
  /// The order of each field's axes in messages, the same on all ranks.
  std::vector<AxisOrder> orders;

  [[nodiscard]] bool on_device() const { return fields.front().on_device; }
  [[nodiscard]] Walk walk() const { return on_device() ? Walk::words : Walk::rows; }
  [[nodiscard]] bool summable() const;
  /// All components of field number `field` in the cells of `box`.
  [[nodiscard]] Block block(std::size_t field, const Box3& box) const;
  /// The place of `box` in a field with these `strides`, whose address is base pointer `base`.
  [[nodiscard]] Region region(std::size_t base, const PerAxis& strides, const Box3& box) const;
  /// The size of the message for each peer, the caller included if it is its own neighbour.
  [[nodiscard]] std::map<int, std::size_t> message_bytes() const;
};

/// The room that `block` takes in a message, which keeps the next one aligned.
std::int64_t padded_bytes(const Block& block);

/// The axes of `shape` by ascending stride.
AxisOrder order_of(const FieldShape& shape);

}  // namespace portolan::comm::halo_impl
