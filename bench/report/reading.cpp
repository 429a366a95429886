#include <portolan/bench/report/reading.hpp>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>

namespace portolan::bench::report {
namespace {

bool is_speed(std::string_view metric) { return metric == "rate" || metric == "bandwidth"; }

}  // namespace

std::string Reading::text() const {
  if (unit == "s") return readable_seconds(value);
  if (unit == "ns") return readable_seconds(value * 1e-9);
  return fmt::format("{} {}", readable_number(value), unit);
}

std::optional<Reading> read(const Result& result, std::string_view metric) {
  const Timing timing = result.seconds.value_or(Timing{});
  const auto [quick, slow] = timing.ci95;
  if (metric == time_metric && result.seconds) {
    return Reading{time_metric, "s", timing.median, quick, slow};
  }
  const auto found = result.metrics.find(metric);
  if (found == result.metrics.end()) return std::nullopt;
  const double value = found->second.value;
  Reading reading{found->first, found->second.unit, value, value, value};
  if (quick <= 0 || slow <= 0 || timing.median <= 0) return reading;
  if (is_speed(metric)) {
    reading.low *= timing.median / slow;
    reading.high *= timing.median / quick;
  } else if (metric == "latency" || metric == "cycles") {
    reading.low *= quick / timing.median;
    reading.high *= slow / timing.median;
  }
  return reading;
}

std::optional<Reading> headline(const Result& result) {
  for (const std::string_view metric : {"rate", "bandwidth", "latency", time_metric}) {
    if (const auto reading = read(result, metric); reading && reading->value > 0) return reading;
  }
  return std::nullopt;
}

double cost_of(const Result& result) {
  const Reading reading = headline(result).value_or(Reading{});
  return is_speed(reading.metric) ? 1 / reading.value : reading.value;
}

}  // namespace portolan::bench::report
