#pragma once
// Kokkos as the rest of Portolan sees it. Whatever differs between Kokkos 3.4 and 5 stands here.

#include <cstddef>
#include <string>
#include <type_traits>

#include <Kokkos_Core.hpp>

namespace portolan::portable {

/// The execution space that the preset selects, and its memory.
using Space = Kokkos::DefaultExecutionSpace;
using Memory = Space::memory_space;

namespace arch {

/// Whether host code can read and write `MemorySpace` through a plain pointer.
template <class MemorySpace>
inline constexpr bool host_accessible =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible;

/// Whether `Space` runs on a GPU.
inline constexpr bool on_gpu = !host_accessible<Memory>;

/// Whether a GPU's kernels work on Views in `MemorySpace`, which takes in pinned and managed
/// memory.
template <class MemorySpace>
inline constexpr bool on_device =
    on_gpu && Kokkos::SpaceAccessibility<Space, MemorySpace>::accessible;

/// The level for team scratch. A CPU has no fast one, and its level 0 is kept needlessly small.
inline constexpr int scratch_level = on_gpu ? 0 : 1;

/// Page-locked host memory that kernels can reach; plain host memory without a GPU.
#ifdef KOKKOS_ENABLE_CUDA
using PinnedMemory = Kokkos::CudaHostPinnedSpace;
#else
using PinnedMemory = Kokkos::HostSpace;
#endif

/// Waits for the work on one execution space instance. Profilers show `label` from Kokkos 3.5 on.
template <class ExecutionSpace>
void fence(const ExecutionSpace& space, [[maybe_unused]] const char* label) {
#if KOKKOS_VERSION >= 30500
  space.fence(label);
#else
  space.fence();
#endif
}

/// Starts Kokkos with `threads` host threads on GPU number `device`, without its binding warnings.
inline void initialize_kokkos(int threads, int device) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(Kokkos::InitializationSettings{}
                         .set_num_threads(threads)
                         .set_device_id(device)
                         .set_disable_warnings(true));
#else
  Kokkos::initialize(Kokkos::InitArguments{threads, /*numa nodes*/ -1, device,
                                           /*disable warnings*/ true});
#endif
}

}  // namespace arch
}  // namespace portolan::portable
