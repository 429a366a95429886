#pragma once
// How far a figure may move between two runs of unchanged code.

#include <span>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

/// A result that passed in both runs, each time with a headline of the same kind.
struct Match {
  std::vector<const Result*> old;  ///< its runs in the baseline, fastest first
  const Result* now = nullptr;

  [[nodiscard]] const Result& typical_old() const { return *old[old.size() / 2]; }

  /// The logarithm of the new cost over the typical old one.
  [[nodiscard]] double shift() const;
};

/// For each match, the largest shift that variation between runs explains.
std::vector<double> noise_of(std::span<const Match> matches, const Machine& machine);

}  // namespace portolan::bench::report
