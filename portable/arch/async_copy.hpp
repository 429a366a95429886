#pragma once
// Copies from memory into team scratch that a GPU thread starts, and waits for later.

#include <portolan/portable/arch/pack.hpp>
#include <portolan/portable/arch/prefetch.hpp>

namespace portolan::portable::arch {

/// Whether `start_copy` returns before its pack has arrived. A CPU has no engine for that.
inline constexpr bool copies_run_alone = on_gpu;

/// Has a CPU bring elements that it will soon copy into its caches, while it goes on working.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void announce_copy([[maybe_unused]] const T* from,
                                               [[maybe_unused]] int count) {
#ifndef __CUDA_ARCH__
  prefetch(from, count * sizeof(T));
#endif
}

/// Starts copying one aligned pack.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void start_copy(T* scratch, const T* from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
  store(scratch, load<Pack<T>>(from));
#endif
}

/// Waits for the copies that this thread has started.
KOKKOS_FORCEINLINE_FUNCTION void finish_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace portolan::portable::arch
