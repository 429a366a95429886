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
  drain,   ///< wait; under a lock, the barrier that ends the round
};

/// The first and the last step that are timed.
struct Span {
  Step from;
  Step to = from;
};

/// Time that this rank spends outside MPI.
struct Pause {
  Step before = Step::close;
  double seconds = 0;
};

/// The assertions to make, each on the calls and ranks where it is true.
struct Assertions {
  bool no_check = false;
  bool no_store = false;
  bool no_put = false;
  bool no_precede = false;
  bool no_succeed = false;
};

struct Script {
  Sync sync = Sync::fence;
  Load load;
  Span span;
  payload::Clock clock = payload::Clock::slowest;
  /// The step before which ranks line up. By default it is the first timed one, but no later than
  /// `issue`, since waiting in MPI may finish a transfer.
  Step line_up = std::min(span.from, Step::issue);
  Pause pause;
  Assertions assertions;
  comm::Lock lock = comm::Lock::exclusive;  ///< a rank has one target under a lock
  double busy_seconds = 0;  ///< for which ranks without a lock to take stay outside MPI

  Script& pausing(Pause new_pause) {
    pause = new_pause;
    return *this;
  }
  Script& asserting(Assertions wanted) {
    assertions = wanted;
    return *this;
  }
};

/// Collective.
void measure(State& state, const Script& script);

}  // namespace portolan::bench::rma
