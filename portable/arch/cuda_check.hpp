#pragma once
// For the sources in this folder, where they call the CUDA runtime.

#include <stdexcept>
#include <string>

#include <portolan/portable/arch/kokkos.hpp>

#ifdef KOKKOS_ENABLE_CUDA
namespace portolan::portable::arch {

/// Throws std::runtime_error unless `error`, which `call` returned, is cudaSuccess.
inline void check_cuda(cudaError_t error, const char* call) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // else Kokkos would blame its next launch
  throw std::runtime_error(std::string{call} + " failed: " + cudaGetErrorString(error));
}

}  // namespace portolan::portable::arch

#define PORTOLAN_CUDA(function, ...) \
  ::portolan::portable::arch::check_cuda(function(__VA_ARGS__), #function)
#endif
