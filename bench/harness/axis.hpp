#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// A named parameter of a benchmark. A run takes every combination of its axes' values.
struct Axis {
  enum class Kind {
    count,    ///< a whole number from `min` to `max`; takes K, M, G and doubling ranges
    choice,   ///< one of `choices`
    flag,     ///< true or false; also typed as 1, 0, yes, no, on, off
    extents,  ///< "64x64x64", kept as text; the product is at most `max`
    text,     ///< anything, such as a file name
  };

  std::string name;
  Kind kind = Kind::count;
  std::string help;
  /// The default values, as `-a` takes them. Left empty, a choice takes all and a flag both.
  std::string values;
  /// The values under `--quick`. Left empty, it is the first default value.
  std::string quick;
  std::vector<std::string> choices;
  std::int64_t min = 0;
  std::int64_t max = std::int64_t{1} << 50;
  /// If set, gives the default values from the machine, and `values` describes them in words.
  std::function<std::string(const Machine&)> sized;
  /// If set, throws InputError for a `text` value that the benchmark could not use.
  std::function<void(std::string_view)> check;

  /// Reads a comma-separated list. Throws InputError, naming the axis and the value at fault.
  [[nodiscard]] std::vector<Value> parse(std::string_view list) const;

  /// `values`, or the list that leaving it empty stands for.
  [[nodiscard]] std::string default_text() const;

  /// This axis with other defaults.
  [[nodiscard]] Axis with(std::string new_values, std::string new_quick = {}) const;
};

/// An axis that takes one of `choices`, and the first by default.
Axis choice_axis(std::string name, std::string help, std::vector<std::string> choices);

}  // namespace portolan::bench
