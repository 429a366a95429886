#pragma once
// Packs: as many elements as one instruction moves, with arithmetic on all of them at once.

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

#if defined(__AVX512F__)
inline constexpr int host_vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int host_vector_bytes = 32;
#else
inline constexpr int host_vector_bytes = 16;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int host_vector_registers = 32;
#else
inline constexpr int host_vector_registers = 16;
#endif

/// The elements in the widest pack of T that `Space` has.
template <class T>
inline constexpr int pack_lanes = (on_gpu ? 16 : host_vector_bytes) / static_cast<int>(sizeof(T));

namespace detail {

/// A GPU thread has scalar registers only, but loads and stores up to 16 aligned bytes at once.
template <class T, int Lanes>
struct alignas(Lanes * sizeof(T)) Scalars {
  T lane[Lanes];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return lane[i]; }
  KOKKOS_FORCEINLINE_FUNCTION T operator[](int i) const { return lane[i]; }
  KOKKOS_FORCEINLINE_FUNCTION friend Scalars operator+(Scalars a, const Scalars& b) {
    for (int i = 0; i < Lanes; ++i) a[i] += b[i];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Scalars operator*(Scalars a, const Scalars& b) {
    for (int i = 0; i < Lanes; ++i) a[i] *= b[i];
    return a;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Scalars operator+(T a, Scalars b) {
    for (int i = 0; i < Lanes; ++i) b[i] += a;
    return b;
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Scalars operator*(T a, Scalars b) {
    for (int i = 0; i < Lanes; ++i) b[i] *= a;
    return b;
  }
};

template <class T, int Lanes>
struct HostVector {
#ifdef __CUDA_ARCH__  // nvcc's device pass refuses vector types even in code that it never uses
  using Type = Scalars<T, Lanes>;
#else
  using Type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
#endif
};

template <class T>
struct HostVector<T, 1> {
  using Type = T;
};

}  // namespace detail

/// A vector register of the CPU, in any build, for host code. One lane is T itself.
template <class T, int Lanes = host_vector_bytes / static_cast<int>(sizeof(T))>
using HostPack = typename detail::HostVector<T, Lanes>::Type;

/// The pack of `Space`. It has `+` and `*`, also with a T on the left, and `[]` above one lane.
#ifdef KOKKOS_ENABLE_CUDA
template <class T, int Lanes = pack_lanes<T>>
using Pack = std::conditional_t<Lanes == 1, T, detail::Scalars<T, Lanes>>;
#else
template <class T, int Lanes = pack_lanes<T>>
using Pack = HostPack<T, Lanes>;
#endif

/// On a GPU the address must be a multiple of the pack's size. On a CPU it need not.
template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION P load(const T* from) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const P*>(from);
#else
  P pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
#endif
}

template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION void store(T* to, const P& pack) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<P*>(to) = pack;
#else
  std::memcpy(to, &pack, sizeof pack);
#endif
}

/// A store that bypasses a CPU's caches, and so does not first read the line that it overwrites.
/// The address must be a multiple of the pack's size. Other threads see it only after this one
/// calls `finish_streaming`. GPUs never make that read, and store as usual.
template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION void store_streaming(T* to, const P& pack) {
#if defined(__AVX__) && !defined(__CUDA_ARCH__)
  asm("vmovntps %1, %0" : "=m"(*reinterpret_cast<char (*)[sizeof(P)]>(to)) : "v"(pack));
#elif defined(__SSE2__) && !defined(__CUDA_ARCH__)
  asm("movntps %1, %0" : "=m"(*reinterpret_cast<char (*)[sizeof(P)]>(to)) : "x"(pack));
#else
  store(to, pack);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void finish_streaming() {
#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
  asm volatile("sfence" ::: "memory");
#endif
}

/// A pack from every `stride`th element, and back.
template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION P gather(const T* from, std::size_t stride) {
  if constexpr (std::is_same_v<P, T>) {
    return *from;
  } else {
    P pack{};
    for (int i = 0; i < static_cast<int>(sizeof(P) / sizeof(T)); ++i) pack[i] = from[i * stride];
    return pack;
  }
}

template <class P, class T>
KOKKOS_FORCEINLINE_FUNCTION void scatter(T* to, std::size_t stride, const P& pack) {
  if constexpr (std::is_same_v<P, T>) {
    *to = pack;
  } else {
    for (int i = 0; i < static_cast<int>(sizeof(P) / sizeof(T)); ++i) to[i * stride] = pack[i];
  }
}

}  // namespace portolan::portable::arch
