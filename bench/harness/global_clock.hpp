#pragma once

#include <portolan/bench/harness/clock.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {

/// The first rank's clock as every rank of a communicator estimates it: its own clock, plus an
/// offset that changes at a steady rate. docs/timing.md gives the method.
class GlobalClock {
 public:
  using Source = double (*)();

  /// Collective. `source` is this rank's clock, in seconds.
  explicit GlobalClock(MPI_Comm comm, Source source = bench::now);

  /// The clock that is kept with `comm` until that is freed. Collective the first time.
  static GlobalClock& of(MPI_Comm comm);

  [[nodiscard]] double now() const {
    const double local = source_();
    return local + offset_at(local);
  }

  /// Collective; `time` is a recent global time, the same on all ranks. Measures offset and drift
  /// again if the estimate has grown too old to trust, and says whether it did.
  bool refresh(double time);

  /// The seconds that the global clock gains on this rank's in each second.
  [[nodiscard]] double drift() const { return drift_; }
  /// How far the worst rank's offset may have been wrong when it was last measured.
  [[nodiscard]] double error() const { return error_; }

 private:
  /// The offset from this rank's clock to the global one, at one moment on this rank's clock.
  struct Fix {
    double local = 0;
    double offset = 0;
    double error = 0;
  };

  [[nodiscard]] double offset_at(double local) const {
    return fix_.offset + drift_ * (local - fix_.local);
  }
  void synchronise();
  [[nodiscard]] Fix ask(int parent) const;
  void answer(int child) const;

  comm::OwnedComm comm_;
  Source source_;
  Fix fix_;
  double drift_ = 0;
  // These are the same on all ranks.
  double error_ = 0;
  double measured_ = 0;  ///< the global time of the last fix
  double lifetime_ = 0;  ///< for how long after that it holds; 0 before the first fix
};

}  // namespace portolan::bench
