#pragma once

#include <atomic>
#include <functional>
#include <thread>

namespace portolan::bench {

/// Watches from a thread of its own for work that has stopped, such as an MPI call that hangs.
class Watchdog {
 public:
  /// Calls `on_hang` once, on that thread, if this process does not call `feed` for `seconds`.
  /// Time for which the process is suspended does not count.
  Watchdog(double seconds, std::function<void()> on_hang);

  /// A sign of life. It costs one store.
  static void feed() { fed.store(true, std::memory_order_relaxed); }

 private:
  static inline std::atomic<bool> fed = false;
  std::jthread thread_;
};

}  // namespace portolan::bench
