#pragma once
// The calls into Kokkos Kernels. Its templates are slow to compile, so they stand behind pointers
// to device memory, in files that depend on little else. This header needs no Kokkos.

#include <cstddef>

namespace portolan::bench::kernels {

enum class Route {
  vendor,  ///< Kokkos Kernels hands the call to the vendor's BLAS
  native,  ///< it runs its own kernel
  direct,  ///< the vendor's BLAS is called without it
};

/// For float and double, by the first two routes. Only `dot` fences.
template <class T>
struct Blas {
  /// y = a x + b y. BLAS has this only for b = 1, so any other b takes the native route.
  static void axpby(std::size_t n, T a, const T* x, T b, T* y);
  static T dot(Route route, std::size_t n, const T* x, const T* y);
  /// y = a x, where a is m by n and laid out as `gemv_takes_columns` says.
  static void gemv(Route route, std::size_t m, std::size_t n, const T* a, const T* x, T* y);
  /// c = a b, where a is m by m and b is m by n. Columns are contiguous.
  static void gemm(Route route, std::size_t m, std::size_t n, const T* a, const T* b, T* c);
};

/// BLAS keeps columns together, and a native kernel does best with its space's own layout.
bool gemv_takes_columns(Route route);

/// A matrix in compressed rows, for float and double.
template <class T>
struct Csr {
  int rows;
  int columns;
  int entries;
  int* starts;
  int* indices;
  T* values;

  /// Queues y = a x, natively.
  void multiply(const T* x, T* y) const;
};

}  // namespace portolan::bench::kernels
