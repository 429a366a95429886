#pragma once
// Finding the levels of a memory hierarchy in a curve of latency against working set.

#include <cstdint>
#include <vector>

namespace portolan::bench {

struct LatencyPoint {
  std::int64_t bytes = 0;
  double nanoseconds = 0;
  double cycles = 0;
};

struct Plateau {
  LatencyPoint typical;  ///< its middle point
  /// The largest working set whose latency is still nearer to this plateau than to the next, or to
  /// the end of the curve. 0 for memory: the curve ends less than 70% above it.
  std::int64_t capacity = 0;
};

/// The flat stretches of at least an octave, smallest first. Those within 30% of each other are one
/// level: a step that small comes from address translation, not from a cache.
std::vector<Plateau> find_plateaus(std::vector<LatencyPoint> curve);

}  // namespace portolan::bench
