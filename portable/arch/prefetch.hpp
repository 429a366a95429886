#pragma once

#include <cstddef>

namespace portolan::portable::arch {

/// Asks the CPU to start loading `bytes` of host memory, without waiting for them.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t line = 64;
  for (std::size_t at = 0; at < bytes; at += line) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + at);
  }
}

}  // namespace portolan::portable::arch
