// What making, freeing and synchronising a window cost.
#include <climits>

#include <portolan/bench/rma/catalogue.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

using enum Step;
using enum Sync;
using payload::Clock;

void timing_floor(State& state) {
  Rig{state, fence, Given{state}.load(Operation::none, shift(state.ranks(), 0))}.measure(
      {.span = "nothing"}, [](Stopwatch& watch) {
        watch.line_up();
        watch.start();
        watch.stop();
      });
}

/// Whether MPI's account of a window differs from what was asked for.
bool is_misdescribed(const comm::OwnedWindow& window, const comm::WindowOptions& options) {
  MPI_Aint* bytes = nullptr;
  int found = 0;
  PORTOLAN_MPI(MPI_Win_get_attr, window.get(), MPI_WIN_SIZE, static_cast<void*>(&bytes), &found);
  const std::size_t wanted = options.flavour == comm::Flavour::dynamic ? 0 : options.bytes;
  return found == 0 || static_cast<std::size_t>(*bytes) < wanted;
}

void create_window(State& state) {
  needs_working_memory(state);
  const auto memory = payload::memory_of(state);
  const std::size_t bytes = Given{state}.message().slot_bytes;
  payload::needs_regions(state, memory, static_cast<double>(bytes));
  const payload::Region region{memory, bytes};
  const auto options = window_options(state, region);
  std::ignore = open_window(state, options);
  state.takes_steps(1);
  payload::measure(state, {.span = "making the window"}, [&](Stopwatch& watch, std::int64_t) {
    watch.line_up();
    watch.start();
    const comm::OwnedWindow window{state.comm(), options};
    watch.stop();
    return std::size_t{is_misdescribed(window, options)};
  });
}

void free_window(State& state) {
  Rig rig{state, fence, Given{state}.optional_puts(shift(state.ranks(), 0), 1)};
  state.takes_steps(1);
  rig.measure_rounds(
      {.span = "MPI_Win_free", .delivers = false}, [&](Stopwatch& watch, std::int64_t) {
        const std::size_t wrong = rig.round([&] { rig.issue(comm::FenceEpoch{rig.window()}); });
        watch.line_up();
        watch.start();
        rig.free_window();
        watch.stop();
        rig.renew_window();
        return wrong;
      });
}

void add_fences(const Catalogue& all) {
  const Axis closing = axes::assertions({"nostore", "noput", "nosucceed"});
  all.script({"Win_fence_open",
              "the fence that opens an epoch",
              Ranks::any,
              {axes::assertions({"nostore", "noput", "noprecede"})}},
             [](const Given& g) {
               return Script{fence, g.load(Operation::none, shift(g.ranks, 0)), {open}}.asserting(
                   g.assertions());
             });
  all.script({"Win_fence_close",
              "the closing fence, after one element to oneself",
              Ranks::any,
              {closing, axes::put()}},
             [](const Given& g) {
               return Script{fence, g.optional_puts(shift(g.ranks, 0), 1), {close}}.asserting(
                   g.assertions());
             });
  all.script(
      {"Win_fence_close_collective",
       "the closing fence, after all put to rank 0",
       Ranks::several,
       {closing, axes::put()}},
      [](const Given& g) {
        return Script{fence, g.optional_puts(fan_in(g.ranks)), {close}}.asserting(g.assertions());
      });
  all.script(
      {"Win_fence_close_delayed",
       "the closing fence, after puts to the next rank and a pause",
       Ranks::any,
       {payload::messages_axis("1,16", "to the next rank"), axes::delay("before the fence")}},
      [](const Given& g) {
        return Script{fence, g.puts(repeat(shift(g.ranks, 1), g.number("messages"))), {close}}
            .pausing(g.delay(close));
      });
  // A fence without assertions both closes and opens.
  all.script(
      {"Win_fence_openclose",
       "a fence that closes one epoch and opens the next",
       Ranks::any,
       {axes::put()}},
      [](const Given& g) { return Script{fence, g.optional_puts(shift(g.ranks, 0), 1), {close}}; });
}

void add_origin_side(const Catalogue& pscw_calls) {
  const auto fanning_out = [](const Given& g, Load load, Span span) {
    return Script{pscw, std::move(load), span, Clock::origin}.asserting(g.assertions());
  };
  pscw_calls.script({"Win_start", "start, the targets having posted", Ranks::several},
                    [=](const Given& g) {
                      return fanning_out(g, g.load(Operation::none, fan_out(g.ranks)), {open});
                    });
  pscw_calls.function(
      {"Win_start_delayed_post",
       "start, while targets post late",
       Ranks::several,
       {axes::assertions({"nostore", "noput"}), axes::delay("before the late post"),
        axes::count("late", "the rank that posts late, or 0 for all targets", "0,1", 0,
                    INT_MAX - 1)}},
      [=](State& state) {
        const Given g{state};
        const int late = g.number("late");
        needs_ranks(state, late + 1);
        Script script = fanning_out(g, g.load(Operation::none, fan_out(g.ranks)), {open});
        script.assertions.no_check = false;
        script.line_up = expose;
        measure(state,
                script.pausing(g.delay(expose, g.rank != 0 && (late == 0 || g.rank == late))));
      });
  pscw_calls.script(
      {"Win_complete", "complete, after a put to each other rank", Ranks::several, {axes::put()}},
      [=](const Given& g) { return fanning_out(g, g.optional_puts(fan_out(g.ranks)), {close}); });
  pscw_calls.script({"Win_startcomplete",
                     "start to complete, with a put to each other rank",
                     Ranks::several,
                     {axes::put()}},
                    [=](const Given& g) {
                      return fanning_out(g, g.optional_puts(fan_out(g.ranks)), {open, close});
                    });
  pscw_calls.script(
      {"Win_complete_n",
       "complete, after many puts and a pause",
       Ranks::several,
       {payload::messages_axis("1,16", "to each target"), axes::delay("before complete")}},
      [=](const Given& g) {
        return fanning_out(g, g.puts(repeat(fan_out(g.ranks), g.number("messages"))), {close})
            .pausing(g.delay(close, g.rank == 0));
      });
  pscw_calls.script({"Win_complete_delayed_wait",
                     "complete, while the targets wait late",
                     Ranks::several,
                     {axes::put(), axes::delay("before the targets wait")}},
                    [=](const Given& g) {
                      return fanning_out(g, g.optional_puts(fan_out(g.ranks)), {close})
                          .pausing(g.delay(drain, g.rank != 0));
                    });
}

void add_target_side(const Catalogue& pscw_calls) {
  pscw_calls.script({"Win_post", "post, for all ranks", Ranks::any}, [](const Given& g) {
    return Script{
        pscw, g.load(Operation::none, next_ranks(g.ranks, g.ranks, Slots::shared)), {expose}}
        .asserting(g.assertions());
  });
  const auto fanning_in = [](const Given& g, Step timed) {
    return Script{pscw, g.optional_puts(fan_in(g.ranks)), {timed}, Clock::target}.asserting(
        g.assertions());
  };
  const Catalogue calls = pscw_calls.with(axes::put());
  const Axis late_origins = axes::delay("before the origins complete");
  calls.script(
      {"Win_wait_early_complete",
       "wait, the origins having completed",
       Ranks::several,
       {axes::delay("before the target waits")}},
      [=](const Given& g) { return fanning_in(g, drain).pausing(g.delay(drain, g.rank == 0)); });
  calls.script(
      {"Win_wait_delayed_complete",
       "wait, while the origins complete late",
       Ranks::several,
       {late_origins}},
      [=](const Given& g) { return fanning_in(g, drain).pausing(g.delay(close, g.rank != 0)); });
  calls.script({"Win_test", "one test, the origins having completed", Ranks::several},
               [=](const Given& g) {
                 Script script = fanning_in(g, test);
                 script.line_up = test;
                 return script;
               });
  calls.script(
      {"Win_test_delayed",
       "one test, while the origins complete late",
       Ranks::several,
       {late_origins}},
      [=](const Given& g) { return fanning_in(g, test).pausing(g.delay(close, g.rank != 0)); });
}

void add_locks(const Catalogue& all) {
  const Catalogue locks =
      all.with(axes::assertions({"nocheck"}))
          .with(axes::lock())
          .with(axes::count("target", "the rank that rank 0 locks", "1", 0, INT_MAX - 1));
  const auto locking = [](const Given& g, Load load, Step timed, std::string_view busy) {
    return Script{.sync = lock,
                  .load = std::move(load),
                  .span = {timed},
                  .clock = Clock::origin,
                  .assertions = g.assertions(),
                  .lock = g.lock(),
                  .busy_seconds = g.seconds(busy)};
  };
  const auto nothing = [](const Given& g) {
    return g.load(Operation::none, pair(g.number("target")));
  };
  locks.script({"Win_lock", "lock", Ranks::any, {axes::busy()}},
               [=](const Given& g) { return locking(g, nothing(g), open, "busy"); });
  locks.script({"Win_lock_desync",
                "lock, while the target is busy outside MPI",
                Ranks::any,
                {axes::delay("for which the target is busy")}},
               [=](const Given& g) { return locking(g, nothing(g), open, "delay"); });
  locks.script({"Win_unlock",
                "unlock, after a pause",
                Ranks::any,
                {axes::put(), axes::delay("before unlock"), axes::busy()}},
               [=](const Given& g) {
                 return locking(g, g.optional_puts(pair(g.number("target"))), close, "busy")
                     .pausing(g.delay(close, g.rank == 0));
               });
}

}  // namespace

void add_synchronisation(const Catalogue& all) {
  const Catalogue calls = all.with(payload::bytes_axis("8,64K"));
  const Catalogue flavours =
      calls.without({"warm"}).with(window_axis().with("create,allocate,shared,dynamic"));
  calls.function({"onesided_dummy",
                  "nothing: the floor under all other times",
                  Ranks::any,
                  {payload::bytes_axis("8")}},
                 timing_floor);
  flavours.function({"Win_create", "making a window", Ranks::any}, create_window);
  flavours.function({"Win_free", "freeing a window after an epoch", Ranks::any, {axes::put()}},
                    free_window);
  add_fences(calls);
  // Open MPI's shared-memory component hangs under NOCHECK, so that is not a default.
  const Catalogue pscw_calls =
      calls.with(axes::assertions({"nocheck", "nostore", "noput"}).with("none,noput"));
  add_origin_side(pscw_calls);
  add_target_side(pscw_calls);
  add_locks(calls);
}

}  // namespace portolan::bench::rma
