#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <portolan/bench/harness/plan.hpp>
#include <portolan/bench/harness/session.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/journal.hpp>

namespace portolan::bench {

/// How long points are measured, by purpose. A GPU needs longer samples to hide its launches.
enum class Effort { quick, survey, thorough };
Budget budget_for(Effort effort, const Machine& machine);

/// Collective. Measures one point while the ranks that sit it out sleep. Every rank gets the
/// results: one for each device, or one for the job. An exception in the benchmark fails its
/// result; if it leaves other ranks waiting, the job ends with a message. So it does if a
/// Scope::job benchmark hangs, once the first rank has added a failed result to its `journal`.
std::vector<Result> measure_point(Session& session, const Point& point, const Budget& budget,
                                  Journal* journal = nullptr);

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
