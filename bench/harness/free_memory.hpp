#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace portolan::bench {

/// The bytes that this process can still touch without swapping or being killed: the least of what
/// the kernel has available and what each of its control groups has left. `root` is for tests.
std::int64_t free_host_bytes(const std::filesystem::path& root = "/");

/// Bytes that one rank is about to allocate. They are doubles so that no product overflows.
struct Footprint {
  double device = 0;  ///< where kernels run: the GPU, or else the host
  double host = 0;
};

/// "needs 3 GiB of GPU memory, and 1 GiB is free", or nothing if the footprints of `node_ranks`
/// ranks fit on this node and those of `gpu_ranks` on this GPU. Kokkos must be running.
std::optional<std::string> why_it_does_not_fit(Footprint footprint, int node_ranks = 1,
                                               int gpu_ranks = 1);

}  // namespace portolan::bench
