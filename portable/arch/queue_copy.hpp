#pragma once

#include <cstddef>
#include <cstring>

#include <portolan/portable/arch/cuda_check.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// Queues a copy between any two kinds of memory behind the work on `space`.
inline void queue_copy(const Space& space, void* to, const void* from, std::size_t bytes) {
  using Untracked = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  if constexpr (on_gpu) {
    // The GPU tells the kinds of memory apart by their addresses.
    Kokkos::deep_copy(
        space, Kokkos::View<char*, Memory, Untracked>{static_cast<char*>(to), bytes},
        Kokkos::View<const char*, Memory, Untracked>{static_cast<const char*>(from), bytes});
  } else {
    std::memcpy(to, from, bytes);
  }
}

/// The same from pinned memory, for processes that share a GPU. The driver puts a short copy in the
/// compute queue, where it waits for the process's turn; one in two rows goes to a copy engine.
inline void queue_upload_out_of_turn(const Space& space, std::byte* to, const std::byte* from,
                                     std::size_t bytes) {
#ifdef KOKKOS_ENABLE_CUDA
  if (bytes > 1 && bytes < 64 << 10) {
    const auto in_two_rows = [&](std::size_t at, std::size_t row) {
      PORTOLAN_CUDA(cudaMemcpy2DAsync, to + at, row, from + at, row, row, 2, cudaMemcpyDefault,
                    space.cuda_stream());
    };
    in_two_rows(0, bytes / 2);
    if (bytes % 2 != 0) in_two_rows(bytes - 2, 1);
    return;
  }
#endif
  queue_copy(space, to, from, bytes);
}

}  // namespace portolan::portable::arch
