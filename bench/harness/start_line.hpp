#pragma once

#include <string_view>

#include <portolan/bench/harness/global_clock.hpp>

namespace portolan::bench {

/// How ranks start a sample together.
enum class Start {
  automatic,  ///< the clock, unless ranks outnumber cores and so cannot all watch it
  clock,      ///< at an agreed time on the global clock
  barrier,    ///< as each leaves MPI_Barrier
};

std::string_view to_string(Start start);

/// Gives the ranks of a benchmark a common start for each sample.
class StartLine {
 public:
  /// Starts by `clock`, which belongs to the same ranks as `comm`, or by barrier if it is null.
  StartLine(MPI_Comm comm, GlobalClock* clock);

  /// Collective. Returns when all ranks have called it, on all at nearly the same time.
  /// The result is how many seconds after the agreed time this rank got away; 0 with a barrier.
  double wait();

  /// From now on starts by barrier. All ranks must do so before the same `wait`.
  void give_up_clock() { clock_ = nullptr; }

  [[nodiscard]] const GlobalClock* clock() const { return clock_; }
  /// The seconds between the last rank's arrival and the start. It adapts, alike on all ranks.
  [[nodiscard]] double interval() const { return interval_; }

 private:
  void adapt(bool missed);

  MPI_Comm comm_;
  GlobalClock* clock_;
  bool alone_;
  double interval_;
  bool missed_ = false;  ///< whether this rank learnt of the last start only after its time
  int starts_ = 0;       ///< since the interval was last judged
  int misses_ = 0;
};

}  // namespace portolan::bench
