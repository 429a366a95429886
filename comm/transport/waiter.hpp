#pragma once

#include <cstdint>

#include <portolan/comm/core/mpi.hpp>
#include <portolan/comm/transport/flag.hpp>
#include <portolan/portable/arch/spin.hpp>

namespace portolan::comm::transport {

/// Waits outside MPI without starving it. The rank that we wait for may itself be waiting for one
/// of this rank's messages to move, or for this rank's core.
class Waiter {
 public:
  /// Where ranks outnumber cores (`crowded`), waits yield from their first turn.
  Waiter(MPI_Comm comm, bool crowded) : comm_{comm}, patience_{crowded ? 0 : 1024} {}

  template <class Ready>
  void until(Ready ready) const {
    for (int spins = 0; !ready();) {
      if (spins < patience_) {
        ++spins;
        portable::arch::spin_pause();
      } else {
        idle();
      }
    }
  }

  void until(const Flag& flag, std::uint64_t goal) const {
    until([&] { return flag.reached(goal); });
  }

  /// One turn of a long wait: lets MPI progress, and offers the core to another process.
  void idle() const;

 private:
  MPI_Comm comm_;
  int patience_;
};

}  // namespace portolan::comm::transport
