#pragma once

#include <cstddef>

#include <portolan/bench/collective/workload.hpp>
#include <portolan/bench/harness/state.hpp>

namespace portolan::bench {

/// Whose time counts as a sample's. The numbers are those of nccl-tests.
enum class Across { first_rank = 0, mean = 1, fastest = 2, slowest = 3 };

struct CollectiveTiming {
  Across across = Across::slowest;
  int warm_up_calls = 0;  ///< Beyond the harness's own.
  bool checks = true;
};

/// Collective. Skips unless `what` fits in memory and can run on `world`.
void require_runnable(const State& state, const comm::Communicator& world,
                      const CollectiveCase& what);

/// Collective. Measures single calls on fresh data, and returns how many wrong values this rank
/// saw. The verdict is left to the caller.
std::size_t time_collective(State& state, const comm::Communicator& world,
                            const CollectiveCase& what, const CollectiveTiming& timing = {});

}  // namespace portolan::bench
