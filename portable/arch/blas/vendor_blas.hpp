#pragma once
// The BLAS that Kokkos Kernels was built to call, reached without it. This header needs no Kokkos.

#include <memory>
#include <optional>
#include <string>

namespace portolan::portable::arch {

/// Such as "cuBLAS" or "OpenBLAS 0.3.21 (Haswell)"; nothing if there is none for the default space.
std::optional<std::string> vendor_blas_name();

/// While it lives, the library has the cores of Kokkos's threads: no more, no fewer, and unshared.
class VendorBlas {
 public:
  VendorBlas();
  ~VendorBlas();
  VendorBlas(const VendorBlas&) = delete;
  VendorBlas& operator=(const VendorBlas&) = delete;

  /// Queues c = a b, for float or double. Columns are contiguous; a is m by k, and b is k by n.
  template <class T>
  void gemm(int m, int n, int k, const T* a, const T* b, T* c) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace portolan::portable::arch
