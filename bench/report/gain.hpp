#pragma once
// How much faster one method is than another, measured in the same run.

#include <string>
#include <string_view>
#include <vector>

#include <portolan/bench/report/settings.hpp>

namespace portolan::bench::report {

struct Gain {
  const Result* result = nullptr;
  Size size;
  double factor = 0;  ///< the baseline's time over the result's
  double low = 0;     ///< from the ends of the two 95% intervals
  double high = 0;
};

/// One method of one benchmark, at one setting and number of ranks, by rising size.
struct Contest {
  std::string_view benchmark;
  int ranks = 0;
  Fields settings;
  std::string method;
  std::vector<Gain> gains;  ///< never empty

  /// The geometric mean of the factors.
  [[nodiscard]] double mean() const;
};

/// Every method that passed at some size where `method=baseline` passed too.
std::vector<Contest> contests(const ResultFile& file, std::string_view baseline);

/// What `method=auto` picked, or nothing.
std::string choice_of(const Result& result);

}  // namespace portolan::bench::report
