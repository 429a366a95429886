#pragma once
// Default sizes that follow from the machine.

#include <cstdint>
#include <string>

#include <portolan/bench/results/machine.hpp>

namespace portolan::bench {

bool has_gpu(const Machine& machine);

/// The bytes of all the device's caches together, or a generous guess if it states none.
std::int64_t cache_bytes(const Machine& machine);

/// `wanted` bytes, or less if `arrays` arrays of that size would take more than 40% of the
/// device's free memory. A whole number of MiB.
std::int64_t within_free_memory(const Machine& machine, std::int64_t wanted, int arrays);

/// The size for each of three arrays that no cache holds a useful part of.
std::int64_t memory_array_bytes(const Machine& machine);

}  // namespace portolan::bench
