#include <portolan/bench/collective/timing.hpp>

#include <vector>

#include <portolan/bench/harness/watchdog.hpp>

namespace portolan::bench {
namespace {

/// Collective. It also keeps a rank from checking while others are still being timed, which would
/// take memory bandwidth from them.
double combine_times(const State& state, double mine, Across across) {
  if (across == Across::first_rank && state.rank() != 0) mine = 0;
  if (across == Across::mean) mine /= state.ranks();
  MPI_Op op = across == Across::fastest ? MPI_MIN : MPI_MAX;
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &mine, 1, MPI_DOUBLE,
               across == Across::mean ? MPI_SUM : op, state.comm());
  return mine;
}

}  // namespace

void require_runnable(const State& state, const comm::Communicator& world,
                      const CollectiveCase& what) {
  const int ranks = state.ranks();
  state.needs({.device = what.device_bytes(ranks), .host = what.host_bytes(ranks)});
  state.skip_if_any(why_not(world, what));
}

std::size_t time_collective(State& state, const comm::Communicator& world,
                            const CollectiveCase& what, const CollectiveTiming& timing) {
  require_runnable(state, world, what);
  std::vector<CollectiveWorkload> workloads;
  workloads.reserve(what.buffer_sets);
  while (workloads.size() < what.buffer_sets) workloads.emplace_back(world, what);
  std::size_t calls = 0;
  const auto next = [&]() -> CollectiveWorkload& { return workloads[calls++ % workloads.size()]; };
  // The harness's own warm-up may be one call, which touches the pages of one set.
  const int warm_up_calls = timing.warm_up_calls + static_cast<int>(workloads.size()) - 1;
  for (int call = 0; call < warm_up_calls; ++call) {
    CollectiveWorkload& workload = next();
    workload.refresh();
    workload.run();
    Watchdog::feed();
  }

  std::size_t wrong = 0;
  state.measure_rounds([&](Stopwatch& watch) {
    CollectiveWorkload& workload = next();
    workload.refresh();
    watch.line_up();
    const double start = now();
    workload.run();
    const double seconds = now() - start;
    watch.add(combine_times(state, seconds, timing.across));
    if (timing.checks) wrong += workload.count_wrong();
  });

  const auto bytes = static_cast<double>(what.block_bytes() * what.blocks(state.ranks()));
  state.moves_bytes(bytes);
  state.metric("bus_bandwidth", what.bus_factor(state.ranks()) * bytes / state.seconds() / 1e9,
               "GB/s");
  if (const auto seconds = workloads.front().plan_seconds()) {
    state.metric("plan_time", *seconds * 1e6, "us");
  }
  const comm::CollectiveChoice& choice = workloads.front().choice();
  state.detail("choice", to_string(choice));
  state.detail("transport", std::string{name_of(choice.transport)});
  state.detail("staged", choice.staged);
  if (choice.algorithm) {
    state.detail("algorithm", std::string{name_of(*choice.algorithm)});
    state.detail("shares", std::int64_t{choice.shares});
    state.detail("chunk_bytes", static_cast<std::int64_t>(choice.chunk_bytes));
  }
  return wrong;
}

}  // namespace portolan::bench
