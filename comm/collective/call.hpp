#pragma once
// A collective's arguments with their types erased. This header needs no Kokkos.

#include <cstddef>
#include <cstdint>

#include <portolan/comm/collective/options.hpp>
#include <portolan/portable/strides.hpp>

namespace portolan::comm::collective {

enum class Form : std::uint8_t { blocking, request, plan };

/// How many blocking calls of each collective a communicator remembers, to run them again
/// unprepared.
inline constexpr std::size_t remembered_calls = 4;

/// Only the first `dimensions` extents and strides have values.
struct Array {
  std::byte* data;
  int dimensions;
  std::size_t extents[portable::Strides::max_dimensions];
  std::size_t strides[portable::Strides::max_dimensions];  // in elements

  bool operator==(const Array& other) const {
    bool same = data == other.data && dimensions == other.dimensions;
    for (int d = 0; same && d < dimensions; ++d) {
      same = extents[d] == other.extents[d] && strides[d] == other.strides[d];
    }
    return same;
  }
};

struct Call {
  Collective collective;
  int root;
  std::size_t element_bytes;
  portable::Arithmetic arithmetic;
  bool device;  ///< Whether a GPU's kernels can reach the arrays, and so may still be writing them.
  Array input;
  Array output;

  bool operator==(const Call&) const = default;
};

}  // namespace portolan::comm::collective
