#pragma once

#include <atomic>
#include <cstdint>

namespace portolan::comm::transport {

/// A counter in node-shared memory that one rank raises and others watch. Whoever sees a value also
/// sees what the writer wrote before raising it. Zeroed memory is a flag at 0.
///
/// It takes two cache lines, because CPUs fetch lines in pairs.
class alignas(128) Flag {
 public:
  void raise_to(std::uint64_t value) { value_.store(value, std::memory_order_release); }
  [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_acquire); }
  [[nodiscard]] bool reached(std::uint64_t goal) const { return value() >= goal; }

 private:
  static_assert(std::atomic<std::uint64_t>::is_always_lock_free);
  std::atomic<std::uint64_t> value_{0};
};

}  // namespace portolan::comm::transport
