#pragma once
// How large a result's problem is.

#include <optional>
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

/// From the first of the axes bytes, cells, size, n and rows that the result has.
std::optional<Size> size_of(const Result& result);

/// The result's parameters but for its size and `others`.
Fields params_without_size(const Result& result, std::initializer_list<const char*> others = {});

}  // namespace portolan::bench::report
