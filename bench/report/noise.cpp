#include <portolan/bench/report/noise.hpp>

#include <cmath>

#include <portolan/bench/report/reading.hpp>

namespace portolan::bench::report {
namespace {

double log_cost(const Result& result) { return std::log(cost_of(result)); }

}  // namespace

double Match::shift() const { return log_cost(*now) - log_cost(typical_old()); }

std::vector<double> noise_of(std::span<const Match> matches, const Machine&) {
  std::vector<double> noise;
  noise.reserve(matches.size());
  for (const Match& match : matches) {
    const auto within = [](const Result& r) { return r.seconds.value_or(Timing{}).uncertainty(); };
    noise.push_back(3 * (within(match.typical_old()) + within(*match.now)) +
                    log_cost(*match.old.back()) - log_cost(*match.old.front()));
  }
  return noise;
}

}  // namespace portolan::bench::report
