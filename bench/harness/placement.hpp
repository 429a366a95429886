#pragma once

#include <optional>
#include <string>

#include <portolan/bench/harness/hardware.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {

/// OMP_NUM_THREADS, if it is set. Throws InputError if it is no count of threads.
std::optional<std::size_t> asked_threads();

/// Throws InputError if the build needs a GPU and there is none.
void require_device();

/// Keeps Kokkos running on this rank's share of the node: its own cores, with a pinned thread on
/// each unless OMP_NUM_THREADS gives another count, and its own GPU while they go round.
class Placement {
 public:
  /// `masks` are the CPUs that each rank on this node may use, and `me` is this rank among them.
  /// Throws as the two functions above do.
  Placement(const Hardware& hardware, const std::vector<CpuSet>& masks, std::size_t me);

  [[nodiscard]] CpuSet cpus() const { return join(share_.threads); }
  [[nodiscard]] int threads() const { return static_cast<int>(share_.threads.size()); }
  [[nodiscard]] bool oversubscribed() const { return share_.oversubscribed; }
  [[nodiscard]] std::optional<int> gpu() const { return gpu_; }

 private:
  CoreShare share_;
  std::optional<int> gpu_;
  std::optional<portable::arch::Runtime> runtime_;
};

/// What the user should know if a node's `threads` on the CPUs `used` crowd or underuse it.
std::optional<std::string> placement_note(const Hardware& hardware, const CpuSet& used,
                                          int threads);

}  // namespace portolan::bench
