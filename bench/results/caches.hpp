#pragma once

// What a device's caches hold.

#include <cstdint>
#include <optional>
#include <string>

#include <portolan/bench/results/machine.hpp>

namespace portolan::bench {

/// The bytes of all instances of a cache level. A file may state anything, so it stops at 2^50.
std::int64_t total_bytes(const Cache& cache);

/// The bytes of a cache level that all threads together can fill. On a GPU every multiprocessor
/// passes over the whole array, so that is one instance.
std::int64_t joint_bytes(const Machine& machine, const Cache& cache);

/// The nearest cache of the device that holds `bytes`, such as "L2".
std::optional<std::string> cache_that_holds(const Machine& machine, double bytes);

}  // namespace portolan::bench
