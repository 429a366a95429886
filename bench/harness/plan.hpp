#pragma once
// From what the user asked for to the list of points to measure.

#include <string>
#include <vector>

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

/// One benchmark at one value of each axis.
struct Point {
  const Benchmark* benchmark = nullptr;
  Fields params;
  int max_ranks = 0;  ///< if not 0, only the first ranks of the job take part
};

/// A benchmark with the sweep to take of it. The registry outlives it.
struct Selection {
  const Benchmark* benchmark = nullptr;
  Sweep sweep;
};

enum class Depth { full, quick };

inline constexpr std::size_t max_points = 1'000'000;

/// Gives each benchmark the `settings` ("AXIS=V1,V2") that it has an axis for. Needs no machine, so
/// that bad input is refused before anything starts: throws InputError for a setting that no
/// benchmark has an axis for, or a value that one of them cannot take.
std::vector<Selection> select(const std::vector<const Benchmark*>& benchmarks,
                              const std::vector<std::string>& settings);

/// Every sweep that the benchmarks offer to the survey.
std::vector<Selection> select_survey(const Registry& registry);

/// Every combination of axis values, the last axis changing fastest, without repeats.
/// Throws InputError beyond `max_points`.
std::vector<Point> expand(const std::vector<Selection>& selections, const Machine& machine,
                          Depth depth);

}  // namespace portolan::bench
