#include <portolan/portable/arch/sharing.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <stdexcept>
#include <string>

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda_runtime.h>
#endif

namespace portolan::portable::arch {

Block allocate_host(std::size_t bytes) {
  static constexpr std::align_val_t alignment{256};
  return {static_cast<std::byte*>(::operator new(bytes, alignment, std::nothrow)),
          [](std::byte* host) { ::operator delete(host, alignment); }};
}

#ifdef KOKKOS_ENABLE_CUDA

namespace {

// A refusal stays on record until it is read, and Kokkos would blame its next launch for it.
bool granted(cudaError_t error) {
  if (error != cudaSuccess) cudaGetLastError();
  return error == cudaSuccess;
}

}  // namespace

Block allocate_pinned(std::size_t bytes) {
  void* host = nullptr;
  if (!granted(cudaMallocHost(&host, std::max<std::size_t>(bytes, 1)))) return no_block();
  return {static_cast<std::byte*>(host), [](std::byte* p) { granted(cudaFreeHost(p)); }};
}

Block allocate_device(std::size_t bytes) {
  void* device = nullptr;
  if (!granted(cudaMalloc(&device, std::max<std::size_t>(bytes, 1)))) return no_block();
  return {static_cast<std::byte*>(device), [](std::byte* p) { granted(cudaFree(p)); }};
}

Block pin(std::byte* host, std::size_t bytes) {
  if (!granted(cudaHostRegister(host, bytes, cudaHostRegisterMapped))) return no_block();
  Block pinned{host, [](std::byte* p) { granted(cudaHostUnregister(p)); }};
  void* seen = nullptr;
  if (!granted(cudaHostGetDevicePointer(&seen, host, 0)) || seen != host) return no_block();
  return pinned;
}

std::optional<IpcHandle> export_device(std::byte* device) {
  cudaIpcMemHandle_t handle{};
  if (!granted(cudaIpcGetMemHandle(&handle, device))) return std::nullopt;
  return std::bit_cast<IpcHandle>(handle);
}

Block import_device(const IpcHandle& handle) {
  void* device = nullptr;
  if (!granted(cudaIpcOpenMemHandle(&device, std::bit_cast<cudaIpcMemHandle_t>(handle),
                                    cudaIpcMemLazyEnablePeerAccess))) {
    return no_block();
  }
  return {static_cast<std::byte*>(device), [](std::byte* p) { granted(cudaIpcCloseMemHandle(p)); }};
}

void copy_now(void* to, const void* from, std::size_t bytes) {
  cudaError_t error = cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  if (error == cudaSuccess) error = cudaStreamSynchronize(nullptr);
  if (!granted(error)) {
    throw std::runtime_error{std::string{"cudaMemcpy failed: "} + cudaGetErrorString(error)};
  }
}

#else

Block allocate_pinned(std::size_t bytes) { return allocate_host(bytes); }

Block allocate_device(std::size_t bytes) { return allocate_host(bytes); }

Block pin(std::byte* host, std::size_t /*bytes*/) {
  return {host, [](std::byte*) {}};
}

std::optional<IpcHandle> export_device(std::byte* /*device*/) { return std::nullopt; }

Block import_device(const IpcHandle& /*handle*/) { return no_block(); }

void copy_now(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

#endif

}  // namespace portolan::portable::arch
