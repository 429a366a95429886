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
  Waiter(MPI_Comm comm, bool crowded) : comm_{comm}, patience_{crowded ? 0U : 1024U} {}

  template <class Ready>
  void until(Ready ready) const {
    for (std::uint64_t turn = 0; !ready(); ++turn) {
      if (turn < patience_) {
        portable::arch::spin_pause();
      } else {
        idle(turn);
      }
    }
  }

  void until(const Flag& flag, std::uint64_t goal) const {
    until([&] { return flag.reached(goal); });
  }

 private:
  /// Offers the core to another process, and now and then lets MPI progress.
  void idle(std::uint64_t turn) const;

  MPI_Comm comm_;
  std::uint64_t patience_;
};

}  // namespace portolan::comm::transport
