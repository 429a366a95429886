#pragma once

#include <chrono>

namespace portolan::bench {

/// The moment from which `now` counts: this process's first look at the clock.
inline std::chrono::steady_clock::time_point clock_origin() {
  static const auto origin = std::chrono::steady_clock::now();
  return origin;
}

/// Seconds on this node's monotonic clock. Counting from `clock_origin` lets a double keep
/// fractions of a nanosecond however long the node has been up.
inline double now() {
  const auto origin = clock_origin();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
}

/// Keeps this core busy, outside MPI, for `seconds`.
inline void spin_for(double seconds) {
  if (seconds <= 0) return;
  for (const double end = now() + seconds; now() < end;) {
  }
}

}  // namespace portolan::bench
