#pragma once
// A rate that the hardware cannot reach means that counted work was not done. See docs/audit.md.

#include <optional>
#include <string>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// What the rule needs to know beyond a result's figures.
struct Claim {
  double working_set = 0;     ///< bytes that a device touches between two uses of one; 0 if unknown
  int devices = 1;            ///< the most that can have added to the figures
  bool matrix_units = false;  ///< whether the arithmetic may have run on them
};

/// Why the result's `bandwidth` or `rate` is beyond the device, or nothing. A bandwidth that only a
/// cache explains gets that cache's name as the detail `cache`.
std::optional<std::string> hold_against_peaks(Result& result, const Machine& machine,
                                              const Claim& claim);

}  // namespace portolan::bench
