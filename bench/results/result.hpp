#pragma once
// What a run leaves behind. docs/result-format.md describes each field.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <portolan/bench/results/machine.hpp>

namespace portolan::bench {

/// The version of the result file that this program writes.
inline constexpr int result_format = 1;

using Value = std::variant<bool, std::int64_t, double, std::string>;
using Fields = std::map<std::string, Value, std::less<>>;

enum class Status { passed, failed, skipped };

/// Seconds for one call of the measured work.
struct Timing {
  double median = 0;
  double min = 0;
  std::array<double, 2> ci95{};  ///< of the median

  /// Half the width of the interval, as a fraction of the median.
  [[nodiscard]] double uncertainty() const {
    return median > 0 ? (ci95[1] - ci95[0]) / (2 * median) : 0;
  }
};

struct Metric {
  double value = 0;
  std::string unit;
};

/// Many figures of one kind, such as a rank-by-rank matrix in row order.
struct Series {
  std::vector<double> values;
  std::string unit;
};

struct Result {
  std::string benchmark;
  Fields params;
  Status status = Status::passed;
  std::string reason;  ///< why it failed or was skipped
  std::string node;    ///< "host" or "host:gpu0" for a node benchmark; else empty
  int ranks = 1;
  std::optional<Timing> seconds;  ///< this and the figures below only if it passed
  std::vector<double> samples;
  std::map<std::string, Metric, std::less<>> metrics;
  std::map<std::string, Series, std::less<>> series;
  Fields details;  ///< how it ran: the method that `auto` chose, the page size, ...

  [[nodiscard]] std::optional<double> metric(std::string_view name) const;
};

struct ResultFile {
  std::string command;
  bool complete = true;  ///< false if the run ended early
  Machine machine;
  std::vector<Result> results;
};

/// The field `name` if it is there and holds a T.
template <class T>
std::optional<T> field(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  if (found == fields.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
  return std::get<T>(found->second);
}

std::string_view to_string(Status status);

/// A value as `-a` takes it.
std::string to_string(const Value& value);

/// "memory/triad bytes=1G type=double"
std::string label(std::string_view benchmark, const Fields& params);

}  // namespace portolan::bench
