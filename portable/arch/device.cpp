#include <portolan/portable/arch/device.hpp>

#include <array>

#include <portolan/portable/arch/cuda_check.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

std::string backend_name() { return Space::name(); }

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + '.' + std::to_string(KOKKOS_VERSION / 100 % 100) +
         '.' + std::to_string(KOKKOS_VERSION % 100);
}

#ifdef KOKKOS_ENABLE_CUDA
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

/// Single-precision multiply-adds that one multiprocessor finishes in a cycle.
std::optional<int> fp32_lanes(int capability) {
  if (capability <= 80) return 64;
  if (capability <= 121) return 128;
  return std::nullopt;
}

}  // namespace

std::optional<GpuProperties> current_gpu() {
  const int device = Space{}.cuda_device();
  const cudaDeviceProp& properties = Space{}.cuda_device_prop();
  const auto attribute = [device](cudaDeviceAttr which) {
    int value = 0;
    PORTOLAN_CUDA(cudaDeviceGetAttribute, &value, which, device);
    return value;
  };
  std::array<char, 32> address{};
  PORTOLAN_CUDA(cudaDeviceGetPCIBusId, address.data(), static_cast<int>(address.size()), device);
  int driver = 0;
  PORTOLAN_CUDA(cudaDriverGetVersion, &driver);

  GpuProperties gpu;
  gpu.name = properties.name;
  gpu.identity = address.data();
  gpu.driver = version_text(driver);
  gpu.capability = 10 * properties.major + properties.minor;
  gpu.multiprocessors = properties.multiProcessorCount;
  gpu.clock_hz = 1e3 * attribute(cudaDevAttrClockRate);
  gpu.memory_clock_hz = 1e3 * attribute(cudaDevAttrMemoryClockRate);
  gpu.memory_bytes = static_cast<std::int64_t>(properties.totalGlobalMem);
  // L1 and scratch are one array, of which up to all but 28 KiB can serve as scratch.
  gpu.l1_bytes = static_cast<std::int64_t>(properties.sharedMemPerMultiprocessor) + 28 * 1024;
  gpu.l2_bytes = properties.l2CacheSize;
  gpu.peak_bytes_per_second = 2 * gpu.memory_clock_hz * properties.memoryBusWidth / 8;
  if (const auto lanes = fp32_lanes(gpu.capability)) {
    gpu.peak_fp32_flops = 2.0 * *lanes * gpu.multiprocessors * gpu.clock_hz;
    gpu.peak_fp64_flops =
        *gpu.peak_fp32_flops / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  }
  return gpu;
}

std::int64_t free_gpu_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  PORTOLAN_CUDA(cudaMemGetInfo, &free, &total);
  return static_cast<std::int64_t>(free);
}

std::optional<std::string> cuda_version() { return version_text(CUDART_VERSION); }
#else
std::optional<GpuProperties> current_gpu() { return std::nullopt; }
std::int64_t free_gpu_bytes() { return 0; }
std::optional<std::string> cuda_version() { return std::nullopt; }
#endif

}  // namespace portolan::portable::arch
