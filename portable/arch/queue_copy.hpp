#pragma once

#include <cstddef>
#include <cstring>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// Queues a copy between any two kinds of memory behind the work on `space`.
inline void queue_copy(const Space& space, void* to, const void* from, std::size_t bytes) {
  using Untracked = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  if constexpr (on_gpu) {
    // The GPU tells the kinds of memory apart by their addresses.
    Kokkos::deep_copy(
        space, Kokkos::View<char*, Memory, Untracked>{static_cast<char*>(to), bytes},
        Kokkos::View<const char*, Memory, Untracked>{static_cast<const char*>(from), bytes});
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace portolan::portable::arch
