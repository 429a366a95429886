#include <portolan/bench/harness/sizing.hpp>

#include <algorithm>
#include <bit>

#include <portolan/bench/results/caches.hpp>

namespace portolan::bench {
namespace {

constexpr std::int64_t mebibyte = std::int64_t{1} << 20;

}  // namespace

bool has_gpu(const Machine& machine) { return machine.gpu.has_value(); }

std::int64_t cache_bytes(const Machine& machine) {
  std::int64_t total = 0;
  for (const Cache& cache : machine.device().caches) total += total_bytes(cache);
  return total > 0 ? total : 128 * mebibyte;
}

std::int64_t within_free_memory(const Machine& machine, std::int64_t wanted, int arrays) {
  // A power of two, so that runs with a little more or less free memory take the same size.
  const auto room = static_cast<std::uint64_t>(machine.device().free_bytes) * 2 / 5 / arrays;
  if (static_cast<std::uint64_t>(wanted) > room) {
    wanted = static_cast<std::int64_t>(std::bit_floor(room));
  }
  return std::max(wanted / mebibyte, std::int64_t{1}) * mebibyte;
}

std::int64_t memory_array_bytes(const Machine& machine) {
  // A GPU gets through less so fast that the start and the end of each kernel would show.
  const std::int64_t least = (machine.gpu ? 2048 : 256) * mebibyte;
  const std::int64_t step = 128 * mebibyte;
  const std::int64_t past_caches = (4 * cache_bytes(machine) + step - 1) / step * step;
  return within_free_memory(machine, std::max(least, past_caches), 3);
}

}  // namespace portolan::bench
