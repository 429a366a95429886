#pragma once
// What changed between a baseline and a new run. docs/compare.md gives the rules.

#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

enum class Verdict {
  fails,   ///< and did not in the baseline, or is new
  slower,  ///< beyond both the threshold and the noise
  faster,  ///< likewise
  unsure,  ///< beyond the threshold, but within the noise
  skips,   ///< and passed in the baseline
  vanished,
  appeared,
  mended,  ///< passes, and did not in the baseline
  still_fails,
  same,
};

struct Change {
  Verdict verdict = Verdict::same;
  const Result* old = nullptr;  ///< the baseline's median run; null if the result is new
  const Result* now = nullptr;  ///< null if it vanished
  double slowdown = 1;          ///< the new cost over the old
  double noise = 1;             ///< the largest such factor that variation between runs explains
};

/// A change for each result of `now`, then one for each that vanished. They point into the
/// arguments. `threshold` is a fraction, such as 0.05.
std::vector<Change> compare(Sources baseline, const ResultFile& now, double threshold);

struct Gate {
  double threshold = 0;
  bool strict = false;  ///< whether results that vanished or now skip are regressions
};

bool is_regression(const Change& change, const Gate& gate);

enum class Listed { briefly, fully };

/// For a terminal: how the machines differ, the changes by kind, and a last line with the counts.
std::string comparison_text(Sources baseline, const Source& now, const std::vector<Change>& changes,
                            const Gate& gate, Listed listed);

}  // namespace portolan::bench::report
