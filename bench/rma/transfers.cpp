// Puts, gets and accumulates, one epoch to a sample: between a pair, and among all ranks.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

void round_trips(State& state, const Load& load) {
  Rig rig{state, load};
  const int trips = state.get<int>("iterations");
  const int rank = state.rank();
  rig.measure({.span = "a transfer and a fence each way", .calls = trips}, [&](Stopwatch& watch) {
    comm::FenceEpoch epoch{rig.window(), {}};
    time_once(watch, [&] {
      for (int turn = 0; turn < 2 * trips; ++turn) {
        if (turn % 2 == rank) rig.issue(epoch);
        turn + 1 < 2 * trips ? epoch.renew() : epoch.close({});
      }
    });
  });
}

void exchange_under_locks(State& state, const Load& load) {
  Rig rig{state, load};
  rig.measure_calls({.span = "MPI_Win_lock, MPI_Put and MPI_Win_unlock for each message"}, [&] {
    for (const Rig::Ready& one : rig.ready())
      rig.issue(comm::LockEpoch{rig.window(), one.route.rank(), comm::Lock::shared}, {&one, 1});
  });
}

/// A transfer that was deferred shows in the closing fence, and one that was not in the puts.
void caching(State& state, const Load& load) {
  Script{{issue}, Clock::origin}(state, load);
  const double puts = state.seconds();
  state.metric("puts", 1e9 * puts, "ns");
  // The targets pause for the puts too, so that their fence does not count waiting for them.
  const double pause = axes::seconds(state, "delay") + (state.rank() == 0 ? 0 : puts);
  Script{{close}, Clock::slowest, close}(state, load, Waits{pause});
}

void add_pairs(const Catalogue& all, Operation operation, const std::string& call_alone) {
  const std::string name = operation == put ? "Put" : "Get";
  const std::string noun = operation == put ? "a put" : "a get";
  const Load fenced{fence, operation, pair};
  all.add(call_alone, "the call of " + noun + " alone", fenced, Script{{issue}, Clock::origin});
  all.add(name + "_fence", noun + " and the closing fence", fenced, Script{{issue, close}});
  all.add(name + "_dedicated", noun + ", complete and wait", {pscw, operation, pair},
          Script{{issue, drain}});
  all.add(name + "_passive", noun + " and unlock", {lock, operation, pair},
          Script{{issue, close}, Clock::origin}, {axes::busy});
}

constexpr Script whole_epoch{{open, close}};

void add_puts_among_all(const Catalogue& all) {
  all.add("Put_passive_concurrent", "all ranks lock rank 0 and put into their own slot",
          {lock, put, gather}, whole_epoch, {axes::lock});
  all.add("Caching", "the closing fence after a pause: were the puts deferred?",
          {fence, put, fan_out}, caching, {axes::delay("before the fence")});
  all.add("Put_Shift", "each rank puts to one further round the ring", {fence, put, shift},
          whole_epoch, {axes::count("distance", "in ranks", "1", 0, 1 << 30)});
  all.add("Put_Exchange", "each rank puts to its next ranks, between fences",
          {fence, put, next_ranks}, whole_epoch, {axes::next_messages});
  all.add("Put_Exchange_passive", "each rank puts to its next ranks, under a lock each",
          {lock, put, next_ranks}, exchange_under_locks, {axes::next_messages});
  all.add("onesided_bcast", "rank 0 puts to all", {fence, put, broadcast}, whole_epoch,
          {axes::repetitions});
  all.add("onesided_alltoall", "all put to all", {fence, put, all_to_all}, whole_epoch,
          {axes::repetitions});
}

void add_accumulates(const Catalogue& all) {
  const Axis disjoint = axes::flag("disjoint", "whether each transfer has a slot of its own");
  all.add("Accumulate", "an accumulate, complete and wait", {pscw, accumulate, pair},
          Script{{issue, drain}}, {axes::op.with("sum,max,replace")});
  all.add("Accumulate_concurrent", "all others accumulate into rank 0, until its wait ends",
          {pscw, accumulate, fan_in}, Script{{issue, drain}, Clock::target}, {disjoint});
  all.add("Accumulate_concurrent_multi", "each rank accumulates into its next ranks",
          {fence, accumulate, next_ranks}, whole_epoch, {axes::next_messages, disjoint});
  all.add("onesided_reduce", "all accumulate into rank 0", {fence, accumulate, gather},
          whole_epoch);
  // In rank order all would start on rank 0, and the time would depend on who got there first.
  all.add("onesided_allreduce", "all accumulate into all", {fence, accumulate, whole_ring},
          whole_epoch);
}

}  // namespace

void add_transfers(const Catalogue& all) {
  add_pairs(all, put, "Put");
  add_pairs(all, get, "Get_callduration");
  all.add("Put_fence_bidirectional", "a put each way and the closing fence",
          {fence, put, both_ways}, Script{{issue, close}});
  all.add("Pingpong_Put_Put", "a put there and a put back, with a fence each",
          {fence, put, both_ways}, round_trips, {axes::iterations});
  all.add("Get_Pingpong", "a get there and a get back, with a fence each", {fence, get, both_ways},
          round_trips, {axes::iterations});

  const Catalogue many = all.with(
      {payload::messages_axis("1,16,256", "to adjacent slots"), payload::bytes_axis("8,1K")});
  many.add("Combining_Put_fence", "many small puts and the closing fence", {fence, put, pair},
           Script{{issue, close}});
  many.add("Combining_Put_dedicated", "many small puts, complete and wait", {pscw, put, pair},
           Script{{issue, drain}});

  add_puts_among_all(all);
  add_accumulates(all.with({axes::type.with("int32"), axes::op}));
}

}  // namespace portolan::bench::rma
