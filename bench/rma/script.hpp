#pragma once
// The one script that most measurements follow.

#include <portolan/bench/rma/rig.hpp>

namespace portolan::bench::rma {

enum class Step {
  expose,  ///< post
  open,    ///< fence, start or lock
  issue,   ///< the operations
  close,   ///< fence, complete or unlock
  test,    ///< one MPI_Win_test, made only where it is timed
  drain,   ///< wait; under a lock, the barrier in which the other ranks end the round
  never,
};

/// The first and the last step that are timed.
struct Span {
  Step from;
  Step to = from;
};

/// Seconds outside MPI.
struct Waits {
  double pause = 0;  ///< before the step `Script::pause`
  double busy = 0;   ///< for which the ranks that take no lock compute
};

/// Where the clock runs while a load goes through the steps. The axes `assert` and `lock` apply.
/// Under a lock a rank has one target.
struct Script {
  Span span;
  Clock clock = Clock::slowest;
  /// The ranks that make this step pause before it: all, or the one on the axis `late`.
  Step pause = Step::never;
  /// The step before which ranks line up. By default it is the first that is timed or delayed, but
  /// no later than `issue`, since waiting in MPI may finish a transfer.
  Step line_up = std::min({span.from, pause, Step::issue});

  /// Collective. Measures the load, with the given waits or those on the axes `delay` and `busy`.
  void operator()(State& state, const Load& load, std::optional<Waits> given = {}) const;
};

}  // namespace portolan::bench::rma
