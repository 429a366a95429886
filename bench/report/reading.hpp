#pragma once
// One figure of a result, with its interval.

#include <optional>
#include <string>
#include <string_view>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

/// The name under which a result's time stands beside its metrics.
inline constexpr const char* time_metric = "seconds";

struct Reading {
  std::string_view metric;
  std::string_view unit;  ///< lives as long as the result
  double value = 0;
  double low = 0;  ///< the 95% interval; both equal `value` where it is unknown
  double high = 0;

  /// "41.32 GB/s", "3.9 us".
  [[nodiscard]] std::string text() const;
};

/// The metric of that name, if the result has it.
std::optional<Reading> read(const Result& result, std::string_view metric);

/// The figure that stands for a result: the first of rate, bandwidth, latency and time that is
/// above zero. Unlike time, the first three hold where a benchmark sizes its work to the machine.
std::optional<Reading> headline(const Result& result);

/// The headline as a figure that grows as the result gets slower; 0 if there is none.
double cost_of(const Result& result);

}  // namespace portolan::bench::report
