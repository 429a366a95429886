#pragma once

#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// Both need at least one sample.
double median(std::vector<double> samples);

/// The median, the least sample, and a 95% interval for the median from order statistics, which
/// assumes nothing of the distribution. Below six samples no such interval exists, and it is the
/// whole range.
Timing summarise(std::vector<double> samples);

}  // namespace portolan::bench
