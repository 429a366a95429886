#pragma once
// Fits the positive costs of a model to measured times.

#include <functional>
#include <span>
#include <vector>

namespace portolan::bench::model {

/// Changes the costs that `unknowns` point to, until the times that `predict` gives with them are
/// as near as may be to `measured`, by ratio. Outliers count for little, and a cost that the times
/// do not bear on keeps its value. Without `weights` all times count alike. Returns the median
/// error, as a fraction.
double fit(const std::vector<double*>& unknowns, std::span<const double> measured,
           const std::function<double(std::size_t)>& predict, std::span<const double> weights = {});

}  // namespace portolan::bench::model
