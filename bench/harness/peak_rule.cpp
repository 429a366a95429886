#include <portolan/bench/harness/peak_rule.hpp>

#include <fmt/core.h>

#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/results/caches.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

/// A GPU may run a little above the boost clock that it states: 1995 MHz against 1980 on an H100.
constexpr double clock_margin = 1.02;

/// A CPU states no peaks, so it is held to what none exceeds: at 6.5 GHz, each core finishing two
/// 512-bit multiply-adds and fetching a line from memory in every cycle.
Peaks peaks_of(const Machine& machine) {
  if (machine.gpu || machine.cpu.cores == 0) return machine.device().peaks;
  const double gigacycles = 6.5 * machine.cpu.cores;
  return {.bandwidth = 64 * gigacycles, .fp64 = 32 * gigacycles, .fp32 = 64 * gigacycles};
}

std::optional<double> arithmetic_peak(const Result& result, const Machine& machine,
                                      const Claim& claim) {
  // A GPU's matrix units do doubles no faster than its other units do floats. A CPU's may.
  if (claim.matrix_units && !machine.gpu) return std::nullopt;
  const bool doubles = field<std::string>(result.params, "type") == "double";
  return doubles && !claim.matrix_units ? peaks_of(machine).fp64 : peaks_of(machine).fp32;
}

/// The cache that can have supplied what memory cannot, if the figure is `excess` times its peak.
std::optional<std::string> explaining_cache(const Machine& machine, double working_set,
                                            double excess) {
  if (working_set <= 0 || machine.device().caches.empty()) return std::nullopt;
  if (auto cache = cache_that_holds(machine, working_set)) return cache;
  const double held = static_cast<double>(cache_bytes(machine)) / working_set;
  if (held <= 0.25 || (1 - held) * excess > 1) return std::nullopt;
  return fmt::format("L{} in part", machine.device().caches.back().level);
}

}  // namespace

std::optional<std::string> hold_against_peaks(Result& result, const Machine& machine,
                                              const Claim& claim) {
  const auto too_fast = [&](const char* name, double peak) {
    const Metric& metric = result.metrics.at(name);
    return fmt::format("{} {} is above the device's peak of {}", readable_number(metric.value),
                       metric.unit, readable_number(peak * claim.devices));
  };
  const auto excess = [&](const char* name, double peak) {
    return result.metric(name).value_or(0) / (peak * claim.devices);
  };
  if (const auto peak = arithmetic_peak(result, machine, claim);
      peak && excess("rate", *peak) > clock_margin) {
    return too_fast("rate", *peak);
  }
  const auto peak = peaks_of(machine).bandwidth;
  if (!peak || excess("bandwidth", *peak) <= 1) return std::nullopt;
  const auto cache = explaining_cache(machine, claim.working_set, excess("bandwidth", *peak));
  if (!cache) {
    return too_fast("bandwidth", *peak) + ", and no cache holds the working set of " +
           readable_bytes(claim.working_set);
  }
  result.details["cache"] = *cache;
  return std::nullopt;
}

}  // namespace portolan::bench
