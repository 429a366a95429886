#pragma once
// A result's parameters: the size of its problem, and the other settings.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

struct Size {
  std::string_view axis;
  double value = 0;  ///< the product, for extents

  /// "64 KiB", "64^3 cells", "n=4096".
  [[nodiscard]] std::string text() const;
};

/// From the first of the axes bytes, cells, n and rows that the result has.
std::optional<Size> size_of(const Result& result);

/// The result's parameters but for its size and `others`.
Fields params_without_size(const Result& result, std::initializer_list<const char*> others = {});

/// Finds the settings that tell a benchmark's results apart, for short labels.
class VariedSettings {
 public:
  void add(std::string_view benchmark, const Fields& settings);

  /// Those of `settings` that had several values among the benchmark's.
  [[nodiscard]] Fields of(std::string_view benchmark, Fields settings) const;

 private:
  std::map<std::pair<std::string_view, std::string>, std::set<Value>> seen_;
};

}  // namespace portolan::bench::report
