#include <portolan/portable/arch/blas/vendor_blas.hpp>

#include <chrono>
#include <ctime>
#include <stdexcept>
#include <thread>
#include <vector>

#include <KokkosKernels_config.h>
#include <sched.h>

#include <portolan/portable/arch/host_threads.hpp>
#include <portolan/portable/arch/kokkos.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOSKERNELS_ENABLE_TPL_CUBLAS)
#include <cublas_v2.h>

namespace portolan::portable::arch {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

}  // namespace

std::optional<std::string> vendor_blas_name() { return "cuBLAS"; }

struct VendorBlas::Library {
  Library() { check(cublasCreate(&handle)); }
  ~Library() { cublasDestroy(handle); }

  template <class T>
  void gemm(int m, int n, int k, const T* a, const T* b, T* c) const {
    const T one = 1;
    const T zero = 0;
    const auto call = [&](auto function) {
      check(function(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a, m, b, k, &zero, c, m));
    };
    check(cublasSetStream(handle, Space{}.cuda_stream()));
    if constexpr (std::is_same_v<T, float>) {
      call(cublasSgemm);
    } else {
      call(cublasDgemm);
    }
  }

  cublasHandle_t handle = nullptr;
};

#elif !defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOSKERNELS_ENABLE_TPL_BLAS)

template <class T>
using FortranGemm = void(const char*, const char*, const int*, const int*, const int*, const T*,
                         const T*, const int*, const T*, const int*, const T*, T*, const int*);

extern "C" {
FortranGemm<float> sgemm_;   // NOLINT(readability-identifier-naming)
FortranGemm<double> dgemm_;  // NOLINT(readability-identifier-naming)
// These are null under any other BLAS. Its threads are then OpenMP's, or its own affair.
[[gnu::weak]] char* openblas_get_config();
[[gnu::weak]] char* openblas_get_corename();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int);
[[gnu::weak]] int openblas_setaffinity(int, std::size_t, cpu_set_t*);
}

namespace portolan::portable::arch {
namespace {

/// Idle threads of OpenMP and of OpenBLAS spin for a while, on the cores that the other needs.
void wait_for_spinning_to_end() {
  constexpr std::chrono::milliseconds nap{5};
  for (int naps = 0; naps < 100; ++naps) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(nap);
    if (std::clock() - before < CLOCKS_PER_SEC / 2000) return;
  }
}

/// OpenBLAS counts and places its threads when it is loaded, before this process has its cores.
void follow_kokkos_threads() {
  if (openblas_set_num_threads == nullptr) return;
  const auto threads = static_cast<int>(Space{}.concurrency());
  std::vector<cpu_set_t> masks(threads);
  on_each_host_thread(threads, [&](int i) { sched_getaffinity(0, sizeof masks[i], &masks[i]); });
  openblas_set_num_threads(threads);
  if (openblas_setaffinity == nullptr) return;
  // It numbers the calling thread last, and OpenMP first.
  for (int i = 1; i < openblas_get_num_threads(); ++i) {
    openblas_setaffinity(i - 1, sizeof masks[i], &masks[i]);
  }
}

}  // namespace

std::optional<std::string> vendor_blas_name() {
  if (openblas_get_config == nullptr) return "BLAS";
  const std::string config = openblas_get_config();  // the name, the version, then build options
  return config.substr(0, config.find(' ', config.find(' ') + 1)) + " (" + openblas_get_corename() +
         ')';
}

struct VendorBlas::Library {
  Library() {
    follow_kokkos_threads();
    wait_for_spinning_to_end();
  }
  ~Library() { wait_for_spinning_to_end(); }

  template <class T>
  void gemm(int m, int n, int k, const T* a, const T* b, T* c) const {
    const T one = 1;
    const T zero = 0;
    if constexpr (std::is_same_v<T, float>) {
      sgemm_("N", "N", &m, &n, &k, &one, a, &m, b, &k, &zero, c, &m);
    } else {
      dgemm_("N", "N", &m, &n, &k, &one, a, &m, b, &k, &zero, c, &m);
    }
  }
};

#else

namespace portolan::portable::arch {

std::optional<std::string> vendor_blas_name() { return std::nullopt; }

struct VendorBlas::Library {
  template <class T>
  void gemm(int, int, int, const T*, const T*, T*) const {
    throw std::logic_error{"this build has no vendor BLAS"};
  }
};

#endif

VendorBlas::VendorBlas() : library_{std::make_unique<Library>()} {}
VendorBlas::~VendorBlas() = default;

template <class T>
void VendorBlas::gemm(int m, int n, int k, const T* a, const T* b, T* c) const {
  library_->gemm(m, n, k, a, b, c);
}

template void VendorBlas::gemm(int, int, int, const float*, const float*, float*) const;
template void VendorBlas::gemm(int, int, int, const double*, const double*, double*) const;

}  // namespace portolan::portable::arch
