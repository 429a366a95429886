#pragma once
// Copies between a strided array and a packed one, for any element type and number of dimensions.

#include <cstddef>

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/strides.hpp>

namespace portolan::portable {

enum class Direction { pack, unpack };

struct StridedCopy {
  Direction direction;
  Strides strides;
  std::byte* strided;
  std::byte* packed;
};

/// Queues the copy on `space`, whose kernels must be able to reach both arrays.
void queue(const Space& space, const StridedCopy& copy);

/// Copies host memory, with the host's threads if `parallel` and there is enough of it.
void run_on_host(const StridedCopy& copy, bool parallel);

}  // namespace portolan::portable
