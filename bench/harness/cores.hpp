#pragma once
// Dividing a node's cores among its ranks. Pure functions; placement.hpp applies them.

#include <set>
#include <vector>

namespace portolan::bench {

/// Logical CPUs, by the operating system's numbers.
using CpuSet = std::set<int>;

struct CoreShare {
  std::vector<CpuSet> threads;  ///< where each of the rank's threads may run
  bool oversubscribed = false;  ///< whether the rank has no logical CPU of its own
};

/// The share of rank `me`, given the node's `cores` in topological order and the CPUs that each of
/// its ranks may use. Ranks whose masks overlap pool them, and each takes an equal run of whole
/// cores, or of logical CPUs where the cores do not go round. A rank gets a thread for each.
CoreShare share_cores(const std::vector<CpuSet>& cores, const std::vector<CpuSet>& masks,
                      std::size_t me);

/// `share` with exactly `count` threads. Beyond one a core they take the cores' other logical
/// CPUs, and beyond those they all float on the whole share.
CoreShare with_threads(const CoreShare& share, std::size_t count);

CpuSet join(const std::vector<CpuSet>& sets);

}  // namespace portolan::bench
