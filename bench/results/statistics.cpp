#include <portolan/bench/results/statistics.hpp>

#include <algorithm>
#include <cmath>

namespace portolan::bench {
namespace {

/// The largest k for which the median lies below sorted sample k with probability 2.5% at most.
std::size_t lower_rank(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::log(2.0);  // of the binomial probability, which would underflow
  double tail = 0;
  for (std::size_t k = 0;; ++k) {
    tail += std::exp(log_term);
    if (tail > 0.025) return k == 0 ? 0 : k - 1;
    log_term += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
  }
}

}  // namespace

double median(std::vector<double> samples) { return summarise(std::move(samples)).median; }

Timing summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  const std::size_t lower = lower_rank(count);
  return {.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          .min = samples.front(),
          .ci95 = {samples[lower], samples[count - 1 - lower]}};
}

}  // namespace portolan::bench
