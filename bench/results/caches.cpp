#include <portolan/bench/results/caches.hpp>

#include <algorithm>

namespace portolan::bench {

std::int64_t total_bytes(const Cache& cache) {
  const double bytes = static_cast<double>(cache.bytes) * std::max(cache.count, 1);
  return static_cast<std::int64_t>(std::min(bytes, 0x1p50));
}

std::int64_t joint_bytes(const Machine& machine, const Cache& cache) {
  return total_bytes(machine.gpu ? Cache{.bytes = cache.bytes} : cache);
}

std::optional<std::string> cache_that_holds(const Machine& machine, double bytes) {
  for (const Cache& cache : machine.device().caches) {
    if (bytes <= static_cast<double>(joint_bytes(machine, cache))) {
      return "L" + std::to_string(cache.level);
    }
  }
  return std::nullopt;
}

}  // namespace portolan::bench
