#pragma once
// This header needs no Kokkos.

#include <cstddef>

namespace portolan::portable {

/// Runs of contiguous bytes on a grid. Packed, they follow each other with the last dimension
/// changing fastest. Without dimensions there is one run.
struct Strides {
  static constexpr int max_dimensions = 8;

  std::size_t run_bytes = 0;
  int dimensions = 0;
  std::size_t extents[max_dimensions];  // plain arrays, since GPU kernels index them
  std::size_t steps[max_dimensions];    // in bytes

  [[nodiscard]] bool contiguous() const { return dimensions == 0; }
};

}  // namespace portolan::portable
