#pragma once
// Keeping the compiler from folding work that a benchmark counts.

#include <type_traits>

#include <portolan/portable/arch/pack.hpp>

#define PORTOLAN_PRAGMA(text) _Pragma(#text)

/// Unrolls the loop that follows `count` times. On a CPU the count must be a literal.
#if defined(__CUDA_ARCH__)
#define PORTOLAN_UNROLL(count) PORTOLAN_PRAGMA(unroll count)
#elif defined(__CUDACC__)
#define PORTOLAN_UNROLL(count)  // nvcc's host pass takes neither spelling
#else
#define PORTOLAN_UNROLL(count) PORTOLAN_PRAGMA(GCC unroll count)
#endif

/// The same for loops whose counting costs a CPU nothing, but takes a GPU's issue slots.
#if defined(__CUDA_ARCH__)
#define PORTOLAN_UNROLL_ON_GPU(count) PORTOLAN_UNROLL(count)
#else
#define PORTOLAN_UNROLL_ON_GPU(count)
#endif

/// For the host function that launches a kernel and has the kernel's type in its own name. The
/// audit finds loops by that name, and Kokkos's serial back end would inline them into the caller.
#define PORTOLAN_KEEPS_ITS_NAME [[gnu::noinline]]

namespace portolan::portable::arch {

/// Makes the compiler forget what memory holds, so that repeated passes repeat their accesses.
KOKKOS_FORCEINLINE_FUNCTION void forget_memory() { asm volatile("" ::: "memory"); }

/// `value`, a number or a pack, about which the compiler then knows nothing.
template <class P>
KOKKOS_FORCEINLINE_FUNCTION P opaque(P value) {
  if constexpr (std::is_class_v<P>) {
    for (auto& lane : value.lane) lane = opaque(lane);
#if defined(__CUDA_ARCH__)
  } else if constexpr (std::is_same_v<P, double>) {
    asm volatile("" : "+d"(value));
  } else if constexpr (std::is_same_v<P, float>) {
    asm volatile("" : "+f"(value));
  } else if constexpr (sizeof(P) == 8) {
    asm volatile("" : "+l"(value));
  } else {
    asm volatile("" : "+r"(value));
#else
  } else if constexpr (std::is_integral_v<P> || std::is_pointer_v<P>) {  // NOLINT(*-branch-clone)
    asm volatile("" : "+r"(value));
  } else {
#if defined(__x86_64__)
    asm volatile("" : "+v"(value));
#elif defined(__aarch64__)
    asm volatile("" : "+w"(value));
#else
    asm volatile("" : "+m"(value));
#endif
#endif
  }
  return value;
}

/// `store` of a widest pack, but never to scratch, that nvcc does not split into one for each lane.
template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_whole(T* to, const P& pack) {
#ifdef __CUDA_ARCH__
  uint4 bits;
  static_assert(sizeof bits == sizeof pack);
  memcpy(&bits, &pack, sizeof bits);
  __stwb(reinterpret_cast<uint4*>(to), bits);
#else
  store(to, pack);
#endif
}

}  // namespace portolan::portable::arch
