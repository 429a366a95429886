#pragma once

#include <chrono>

namespace portolan::bench {

/// Seconds on this node's monotonic clock, counted from the first call so that a double keeps
/// fractions of a nanosecond however long the node has been up.
inline double now() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

}  // namespace portolan::bench
