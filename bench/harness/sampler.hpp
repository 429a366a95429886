#pragma once
// Warm-up, sampling and stopping. docs/timing.md gives the method and its reasons.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include <portolan/bench/harness/clock.hpp>
#include <portolan/bench/harness/start_line.hpp>

namespace portolan::bench {

/// How long one point is measured.
struct Budget {
  double seconds = 0.25;     ///< sampling stops after this long, or as soon as ...
  double tolerance = 0.005;  ///< ... the median's 95% interval is within this fraction of it
  int min_samples = 10;      ///< needed to stop on tolerance; three are taken however slow they are
  int max_samples = 1000;
  double warm_up_seconds = 0.01;  ///< at least one sample is discarded
  double batch_seconds = 0.0005;  ///< short work is repeated until a sample lasts this long
  Start start = Start::automatic;
  double hang_seconds = 60;  ///< ranks that work together and finish no sample this long have hung
};

/// The clock of one sample on one rank. A rank that never starts it counts as zero.
class Stopwatch {
 public:
  explicit Stopwatch(StartLine& line) : line_{&line} {}

  /// Collective: the common start. Call it once in each sample, before `start`.
  void line_up() { lateness_ = std::max(lateness_, line_->wait()); }
  void start() { started_ = Clock::now(); }
  /// Adds the time since `start`. It does not fence.
  void stop() { elapsed_ += Clock::now() - started_; }
  /// Adds time that another clock took, such as one inside a kernel.
  void add(double seconds) { added_ += seconds; }

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>{elapsed_}.count() + added_;
  }
  [[nodiscard]] double lateness() const { return lateness_; }

 private:
  // Ticks become seconds only afterwards, so that nothing but a reading falls inside a sample.
  using Clock = std::chrono::steady_clock;

  StartLine* line_;
  Clock::time_point started_;
  Clock::duration elapsed_{};
  double added_ = 0;
  double lateness_ = 0;
};

using Round = std::function<void(Stopwatch&)>;

/// Takes samples on all ranks of a communicator. Each call is collective, and gives every rank the
/// same answer, so all ranks run the same number of rounds.
class Sampler {
 public:
  Sampler(MPI_Comm comm, StartLine& line) : comm_{comm}, line_{&line} {}

  struct Samples {
    std::vector<double> seconds;  ///< the slowest rank's, in each round that started on time
    std::size_t late = 0;         ///< rounds that were dropped because a rank started late
  };

  /// Warms up, then samples. If ranks are hardly ever on time, the line gives up its clock.
  Samples sample(const Budget& budget, const Round& round);

  /// The count, up to `most`, for which `batch(watch, count)` lasts at least
  /// `budget.batch_seconds`.
  std::int64_t size_batch(const Budget& budget,
                          const std::function<void(Stopwatch&, std::int64_t)>& batch,
                          std::int64_t most = std::int64_t{1} << 30);

 private:
  struct Burst {
    std::vector<double> seconds;
    std::vector<double> lateness;
    double elapsed = 0;  ///< with the untimed parts
  };

  /// Ranks compare their times only after a burst, so that little stands between samples.
  Burst run_burst(std::size_t rounds, const Round& round);

  MPI_Comm comm_;
  StartLine* line_;
};

}  // namespace portolan::bench
