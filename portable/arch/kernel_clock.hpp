#pragma once
// Timing a stretch of one thread from inside a kernel, which leaves the launch out.

#include <chrono>
#include <cstdint>

#include <portolan/portable/arch/cpu_clock.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// A point in time, or the time between two.
struct Ticks {
  std::int64_t nanoseconds = 0;
  std::int64_t cycles = 0;  ///< 0 on a CPU, which has no cycle counter for user code

  KOKKOS_FORCEINLINE_FUNCTION friend Ticks operator-(const Ticks& end, const Ticks& start) {
    return {end.nanoseconds - start.nanoseconds, end.cycles - start.cycles};
  }
};

KOKKOS_FORCEINLINE_FUNCTION Ticks read_clock() {
  Ticks now;
#ifdef __CUDA_ARCH__
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now.nanoseconds)::"memory");
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(now.cycles)::"memory");
#else
  now.nanoseconds =
      std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
#endif
  return now;
}

/// The clock at which a kernel ran, from a stretch of it that just ended.
inline double clock_hz(const Ticks& elapsed) {
  if (!on_gpu) return measure_cpu_clock();
  return 1e9 * static_cast<double>(elapsed.cycles) / static_cast<double>(elapsed.nanoseconds);
}

/// Loads a pointer through every cache level. The load is never dropped, merged or moved.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION const T* load_cached(const T* const* from) {
#ifdef __CUDA_ARCH__
  const T* value;
  asm volatile("ld.global.ca.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
#else
  return *static_cast<const T* const volatile*>(from);
#endif
}

}  // namespace portolan::portable::arch
