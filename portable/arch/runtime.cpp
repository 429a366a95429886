#include <portolan/portable/arch/runtime.hpp>

#include <portolan/portable/arch/cuda_check.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

int gpu_count() {
  int count = 0;
#ifdef KOKKOS_ENABLE_CUDA
  if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
#endif
  return count;
}

bool needs_gpu() { return on_gpu; }

std::optional<std::string> why_no_gpu() {
#ifdef KOKKOS_ENABLE_CUDA
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    return cudaGetErrorString(error);
  }
#endif
  return std::nullopt;
}

void open_gpu([[maybe_unused]] int index) {
#ifdef KOKKOS_ENABLE_CUDA
  if (gpu_count() == 0) return;
  PORTOLAN_CUDA(cudaSetDevice, index % gpu_count());
  PORTOLAN_CUDA(cudaFree, nullptr);  // makes the context
#endif
}

Runtime::Runtime(int threads, int device) {
  initialize_kokkos(threads, device);
#ifdef KOKKOS_ENABLE_CUDA
  // Kokkos 3 asks for the smallest L1 on the whole device. Later versions leave it to the driver.
  PORTOLAN_CUDA(cudaDeviceSetCacheConfig, cudaFuncCachePreferNone);
#endif
}

Runtime::~Runtime() { Kokkos::finalize(); }

void fence_default_space() {
  if constexpr (on_gpu) fence(Space{}, "portolan::fence_default_space");
}

}  // namespace portolan::portable::arch
