#pragma once
// Memory that other processes or the GPU can reach. This header needs no Kokkos.
// In a build for CPUs, device and pinned memory are plain host memory, and nothing can be exported.

#include <array>
#include <cstddef>
#include <memory>
#include <optional>

namespace portolan::portable::arch {

/// Bytes, and the call that gives them back. Null stands for a refusal.
using Block = std::unique_ptr<std::byte, void (*)(std::byte*)>;

inline Block no_block() { return {nullptr, nullptr}; }

/// Uninitialised memory, aligned to 256 bytes. Device memory from here can always be exported,
/// which is not so for a View: Kokkos may take it from a stream-ordered pool.
Block allocate_host(std::size_t bytes);
Block allocate_pinned(std::size_t bytes);
Block allocate_device(std::size_t bytes);

/// Page-locks host memory, so that kernels reach it at the same address while the result lives.
Block pin(std::byte* host, std::size_t bytes);

/// Names device memory to the other processes of a node.
using IpcHandle = std::array<std::byte, 64>;

/// `device` is the start of a block from allocate_device.
std::optional<IpcHandle> export_device(std::byte* device);

/// Maps another process's device memory into this one.
Block import_device(const IpcHandle& handle);

/// Copies between any two kinds of memory, and returns when the bytes have arrived.
void copy_now(void* to, const void* from, std::size_t bytes);

}  // namespace portolan::portable::arch
