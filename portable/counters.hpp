#pragma once
// The smallest kernels whose work can still be checked: they count. They time Kokkos itself.

#include <cstddef>
#include <cstdint>

#include <portolan/portable/array.hpp>

namespace portolan::portable {

/// One launch in which one thread adds 1 to `counter[0]`. Does not fence.
void increment(const Space& space, const Array<std::int64_t>& counter);

/// The sum of `first`, `first + 1`, ... over `count` terms, through a reduction to the host.
std::int64_t sum_from(const Space& space, std::int64_t first, std::size_t count);

/// Update i of `updates` atomically adds 1 to counter `i % counters.size()`, a power of two.
/// For float, double, std::uint32_t and std::uint64_t. Does not fence.
template <class T>
void add_atomically(const Space& space, const Array<T>& counters, std::size_t updates);

}  // namespace portolan::portable
