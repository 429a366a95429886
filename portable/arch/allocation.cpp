#include <portolan/portable/arch/allocation.hpp>

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda.h>
#include <dlfcn.h>
#endif

namespace portolan::portable::arch {

std::byte* start_of_allocation([[maybe_unused]] std::byte* address) {
#ifdef KOKKOS_ENABLE_CUDA
  // Only the driver knows. It is not linked, so that programs start on machines without one.
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  static const auto range_of = reinterpret_cast<decltype(&cuMemGetAddressRange)>(
      driver != nullptr ? dlsym(driver, "cuMemGetAddressRange_v2") : nullptr);
  CUdeviceptr start = 0;
  if (range_of != nullptr &&
      range_of(&start, nullptr, reinterpret_cast<CUdeviceptr>(address)) == CUDA_SUCCESS) {
    return reinterpret_cast<std::byte*>(start);
  }
#endif
  return nullptr;
}

}  // namespace portolan::portable::arch
