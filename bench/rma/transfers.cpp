// Puts, gets and accumulates, one epoch to a sample: between a pair, and among all ranks.
#include <portolan/bench/rma/catalogue.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

using enum Step;
using enum Sync;
using payload::Clock;

void round_trips(State& state, Operation operation) {
  const int iterations = state.get<int>("iterations");
  Rig rig{state, fence, Given{state}.load(operation, both_ways())};
  const int rank = state.rank();
  rig.measure({.span = "a transfer and a fence each way", .calls = iterations},
              [&](Stopwatch& watch) {
                comm::FenceEpoch epoch{rig.window(), {}};
                watch.line_up();
                watch.start();
                for (int turn = 0; turn < 2 * iterations; ++turn) {
                  if (turn % 2 == rank) rig.issue(epoch);
                  turn + 1 < 2 * iterations ? epoch.renew() : epoch.close({});
                }
                watch.stop();
              });
}

void exchange_under_locks(State& state) {
  const Given g{state};
  Rig rig{state, lock, g.puts(next_ranks(g.ranks, g.number("messages")))};
  describe_passive_target(state, 0);
  rig.measure({.span = "MPI_Win_lock, MPI_Put and MPI_Win_unlock for each message"},
              [&](Stopwatch& watch) {
                watch.line_up();
                watch.start();
                for (const auto& transfer : rig.traffic().outgoing()) {
                  rig.issue(comm::LockEpoch{rig.window(), transfer.target.rank, comm::Lock::shared},
                            {&transfer, 1});
                }
                watch.stop();
              });
}

/// A transfer that was deferred shows in the closing fence, and one that was not in the puts.
void caching(State& state) {
  const Given g{state};
  const Load load = g.puts(fan_out(g.ranks));
  measure(state, {fence, load, {issue}, Clock::origin});
  const double puts = state.seconds();
  state.metric("puts", 1e9 * puts, "ns");
  // The targets pause for the puts too, so that their fence does not count waiting for them.
  measure(state, Script{fence, load, {close}}.pausing(
                     {close, g.seconds("delay") + (g.rank == 0 ? 0 : puts)}));
}

/// Whether lock to unlock needs the target to call MPI: it then lasts as long as the target is
/// busy.
void passive_progress(State& state) {
  const Given g{state};
  const auto name = state.get<std::string>("operation");
  Script script{lock, g.puts(pair()), {open, close}, Clock::origin};
  if (name == "get") script.load.operation = Operation::get;
  if (name == "accumulate")
    script.load = {Operation::accumulate, pair(), g.message(), payload::Combine::sum};
  measure(state, script);
  const double attended = state.seconds();
  script.busy_seconds = g.seconds("busy");
  measure(state, script);
  const double stall = std::max(0.0, state.seconds() - attended) / script.busy_seconds;
  state.metric("stall", stall, "");
  // An origin that shares its core with the target waits whatever MPI does.
  if (stall < 0.5 || !state.crew().oversubscribed) state.detail("progresses", stall < 0.5);
}

void add_pairs(const Catalogue& all, Operation operation, const std::string& name,
               const std::string& call_alone) {
  const std::string noun = operation == Operation::put ? "a put" : "a get";
  const auto load = [=](const Given& g) { return g.load(operation, pair()); };
  all.script({call_alone, "the call of " + noun + " alone"},
             [=](const Given& g) { return Script{fence, load(g), {issue}, Clock::origin}; });
  all.script({name + "_fence", noun + " and the closing fence"},
             [=](const Given& g) { return Script{fence, load(g), {issue, close}}; });
  all.script({name + "_dedicated", noun + ", complete and wait"},
             [=](const Given& g) { return Script{pscw, load(g), {issue, drain}}; });
  all.script({name + "_passive", noun + " and unlock", Ranks::pair, {axes::busy()}},
             [=](const Given& g) {
               return Script{.sync = lock,
                             .load = load(g),
                             .span = {issue, close},
                             .clock = Clock::origin,
                             .busy_seconds = g.seconds("busy")};
             });
}

void add_puts_among_all(const Catalogue& all) {
  all.script({"Put_passive_concurrent",
              "all ranks lock rank 0 and put into their own slot",
              Ranks::any,
              {axes::lock()}},
             [](const Given& g) {
               return Script{.sync = lock,
                             .load = g.puts(fan_in(g.ranks, Slots::disjoint, 0)),
                             .span = {open, close},
                             .lock = g.lock()};
             });
  all.function({"Caching",
                "the closing fence after a pause: were the puts deferred?",
                Ranks::several,
                {axes::delay("before the fence")}},
               caching);
  all.script({"Put_Shift",
              "each rank puts to one further round the ring",
              Ranks::any,
              {axes::count("distance", "in ranks", "1", 0, 1 << 30)}},
             [](const Given& g) {
               return Script{fence, g.puts(shift(g.ranks, g.number("distance"))), {open, close}};
             });
  all.script({"Put_Exchange",
              "each rank puts to its next ranks, between fences",
              Ranks::any,
              {axes::next_messages()}},
             [](const Given& g) {
               return Script{
                   fence, g.puts(next_ranks(g.ranks, g.number("messages"))), {open, close}};
             });
  all.function({"Put_Exchange_passive",
                "each rank puts to its next ranks, under a lock each",
                Ranks::any,
                {axes::next_messages()}},
               exchange_under_locks);
  all.script({"onesided_bcast", "rank 0 puts to all", Ranks::any, {axes::repetitions()}},
             [](const Given& g) {
               return Script{fence,
                             g.puts(repeat(fan_out(g.ranks, 0), g.number("repetitions"))),
                             {open, close}};
             });
  all.script({"onesided_alltoall", "all put to all", Ranks::any, {axes::repetitions()}},
             [](const Given& g) {
               return Script{fence,
                             g.puts(repeat(all_to_all(g.ranks), g.number("repetitions"))),
                             {open, close}};
             });
}

void add_accumulates(const Catalogue& sums) {
  const Axis disjoint = axes::flag("disjoint", "whether each transfer has a slot of its own");
  sums.script({"Accumulate",
               "an accumulate, complete and wait",
               Ranks::pair,
               {axes::op().with("sum,max,replace")}},
              [](const Given& g) { return Script{pscw, g.accumulates(pair()), {issue, drain}}; });
  sums.script({"Accumulate_concurrent",
               "all others accumulate into rank 0, until its wait ends",
               Ranks::several,
               {disjoint}},
              [](const Given& g) {
                return Script{
                    pscw, g.accumulates(fan_in(g.ranks, g.slots())), {issue, drain}, Clock::target};
              });
  sums.script({"Accumulate_concurrent_multi",
               "each rank accumulates into its next ranks",
               Ranks::any,
               {axes::next_messages(), disjoint}},
              [](const Given& g) {
                return Script{fence,
                              g.accumulates(next_ranks(g.ranks, g.number("messages"), g.slots())),
                              {open, close}};
              });
  sums.script({"onesided_reduce", "all accumulate into rank 0", Ranks::any}, [](const Given& g) {
    return Script{fence, g.accumulates(fan_in(g.ranks, Slots::shared, 0)), {open, close}};
  });
  // In rank order all would start on rank 0, and the time would depend on who got there first.
  sums.script({"onesided_allreduce", "all accumulate into all", Ranks::any}, [](const Given& g) {
    return Script{fence, g.accumulates(next_ranks(g.ranks, g.ranks, Slots::shared)), {open, close}};
  });
}

}  // namespace

void add_transfers(const Catalogue& all) {
  add_pairs(all, Operation::put, "Put", "Put");
  add_pairs(all, Operation::get, "Get", "Get_callduration");
  all.script({"Put_fence_bidirectional", "a put each way and the closing fence"},
             [](const Given& g) { return Script{fence, g.puts(both_ways()), {issue, close}}; });

  const Catalogue trips = all.with(axes::iterations("1"));
  trips.function({"Pingpong_Put_Put", "a put there and a put back, with a fence each"},
                 [](State& state) { round_trips(state, Operation::put); });
  trips.function({"Get_Pingpong", "a get there and a get back, with a fence each"},
                 [](State& state) { round_trips(state, Operation::get); });

  const Catalogue many = all.with(payload::messages_axis("1,16,256", "to adjacent slots"))
                             .with(payload::bytes_axis("8,1K"));
  const auto adjacent = [](const Given& g) { return g.puts(repeat(pair(), g.number("messages"))); };
  many.script({"Combining_Put_fence", "many small puts and the closing fence"},
              [=](const Given& g) { return Script{fence, adjacent(g), {issue, close}}; });
  many.script({"Combining_Put_dedicated", "many small puts, complete and wait"},
              [=](const Given& g) { return Script{pscw, adjacent(g), {issue, drain}}; });

  add_puts_among_all(all);
  const Catalogue numbers = all.with(axes::type("int32"));
  add_accumulates(numbers.with(axes::op()));

  Axis busy = axes::busy("1000");
  busy.min = 10;
  numbers.function({"passive_progress",
                    "whether lock to unlock ends while the target computes",
                    Ranks::pair,
                    {window_axis().with("allocate,create"),
                     axes::choice("operation", "under the lock", {"put", "get", "accumulate"}),
                     busy, payload::bytes_axis("8,64K")},
                    {Sweep{.axes = {"bytes=64K"}}}},
                   passive_progress);
}

}  // namespace portolan::bench::rma
