#pragma once
// The two cache sizes at which the costs of a byte change.

#include <portolan/bench/results/caches.hpp>
#include <portolan/bench/results/machine.hpp>

namespace portolan::bench::model {

struct Caches {
  double own_bytes = 1 << 20;    ///< a core's L2
  double node_bytes = 32 << 20;  ///< all of the last level
};

inline Caches caches_of(const Machine& machine) {
  const auto& levels = machine.device().caches;
  if (levels.size() < 2 || levels[1].bytes <= 0 || levels.back().bytes <= 0) return {};
  return {static_cast<double>(levels[1].bytes), static_cast<double>(total_bytes(levels.back()))};
}

/// The part of a working set that a cache does not hold: half when they are of one size.
inline double missed(double bytes, double cache_bytes) {
  const double fill = bytes / cache_bytes;
  return fill * fill / (1 + fill * fill);
}

}  // namespace portolan::bench::model
