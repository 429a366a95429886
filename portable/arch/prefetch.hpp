#pragma once

#include <cstddef>
#include <cstdint>

namespace portolan::portable::arch {

/// A line that will be written is also taken out of the other cores' caches.
enum class Intent { read, write };

// GCC takes a function that only prefetches for one without effect, and drops the calls that it has
// not inlined by then.

/// Asks the CPU to start loading the line `ahead` bytes from `at`, which need not exist.
template <Intent Why = Intent::read>
[[gnu::always_inline]] inline void prefetch_line(const void* at, std::ptrdiff_t ahead) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(at) + ahead;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic must stay within an object
  __builtin_prefetch(reinterpret_cast<const void*>(address), Why == Intent::write ? 1 : 0);
}

/// Asks the CPU to start loading `bytes` of host memory, without waiting for them.
template <Intent Why = Intent::read>
[[gnu::always_inline]] inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t line = 64;
  for (std::size_t at = 0; at < bytes; at += line)
    prefetch_line<Why>(start, static_cast<std::ptrdiff_t>(at));
}

}  // namespace portolan::portable::arch
