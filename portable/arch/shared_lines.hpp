#pragma once
// Overwriting host memory that other cores have read. CPUs differ in what is quick here.

#include <algorithm>
#include <cstddef>
#include <cstring>

#include <portolan/portable/arch/prefetch.hpp>

namespace portolan::portable::arch {

/// Whether memcpy takes such lines over much faster than a loop of stores, which fetches each line
/// first. On AMD's cores it is five times as fast, and rings then beat copies through the kernel.
inline bool memcpy_takes_lines_quickly() {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
  return __builtin_cpu_is("amd") != 0;
#else
  return false;
#endif
}

/// Like memcpy, for a target that other cores hold in their caches.
inline void copy_to_shared_lines(std::byte* to, const std::byte* from, std::size_t bytes) {
  constexpr std::size_t line = 64;
  constexpr std::size_t ahead = 1024;
  std::size_t at = 0;
  if (!memcpy_takes_lines_quickly()) {
    prefetch<Intent::write>(to, std::min(ahead, bytes));
    for (; at + ahead < bytes; at += line) {
      prefetch_line<Intent::write>(to + at, ahead);
      std::memcpy(to + at, from + at, line);
    }
  }
  std::memcpy(to + at, from + at, bytes - at);
}

}  // namespace portolan::portable::arch
