#pragma once
// What the back end says of itself and of its GPU. This header needs no Kokkos.

#include <cstdint>
#include <optional>
#include <string>

namespace portolan::portable::arch {

struct GpuProperties {
  std::string name;
  std::string identity;  ///< the PCI address: the same for all processes on a node that share it
  std::string driver;    ///< the newest CUDA version that the driver supports
  int capability = 0;    ///< 90 for Hopper
  int multiprocessors = 0;
  double clock_hz = 0;  ///< the boost clock
  double memory_clock_hz = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t l1_bytes = 0;  ///< of one multiprocessor, shared with scratch memory
  std::int64_t l2_bytes = 0;
  double peak_bytes_per_second = 0;
  std::optional<double> peak_fp64_flops;  ///< empty for an unknown architecture
  std::optional<double> peak_fp32_flops;
};

/// The GPU that Kokkos runs on, or nothing in a build for CPUs. Kokkos must be running.
std::optional<GpuProperties> current_gpu();

/// The bytes that can still be allocated on that GPU; 0 in a build for CPUs.
std::int64_t free_gpu_bytes();

/// "Serial", "OpenMP" or "Cuda".
std::string backend_name();

std::string kokkos_version();

/// The CUDA toolkit's version, or nothing in a build for CPUs.
std::optional<std::string> cuda_version();

}  // namespace portolan::portable::arch
