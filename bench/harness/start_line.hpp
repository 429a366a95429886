#pragma once

#include <mpi.h>

namespace portolan::bench {

/// Gives the ranks of a benchmark a common start for each sample.
class StartLine {
 public:
  explicit StartLine(MPI_Comm comm);

  /// Collective. Returns on all ranks at nearly the same time.
  void wait();

 private:
  MPI_Comm comm_;
  bool alone_;
};

}  // namespace portolan::bench
