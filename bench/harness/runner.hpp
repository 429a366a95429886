#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <portolan/bench/harness/measure_point.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// How long points are measured, by purpose. A GPU needs longer samples to hide its launches.
enum class Effort { quick, survey, thorough };
Budget budget_for(Effort effort, const Machine& machine);

/// What the user may change of an effort's budget.
struct SamplingOptions {
  std::optional<double> seconds;
  Start start = Start::automatic;
  double hang_seconds = Budget{}.hang_seconds;
};

struct RunOptions {
  std::string command;  ///< as the user typed it, for the record
  Depth depth = Depth::full;
  Effort effort = Effort::thorough;
  SamplingOptions sampling;
  std::optional<std::filesystem::path> output;
  bool resume = false;    ///< keep what `output` holds, and measure only the points it lacks
  bool completes = true;  ///< false if a later run will add to `output`
  /// Called on the first rank with each benchmark's results, as soon as it is done.
  std::function<void(const Benchmark&, std::span<const Result>)> on_benchmark;
};

/// Collective. Measures all points, saving each result as it arrives, with a progress line if
/// stderr is a terminal. Returns ExitStatus::failed on all ranks if any result failed.
ExitStatus run_selections(Session& session, const std::vector<Selection>& selections,
                          const RunOptions& options);

}  // namespace portolan::bench
