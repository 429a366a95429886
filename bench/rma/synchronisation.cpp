// What the calls that synchronise a window cost. A script gives the timed steps, whose clock
// counts, and the step that is delayed.
#include <climits>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

using axes::assertions;
using axes::delay;
using payload::messages_axis;

void add_fences(const Catalogue& all) {
  const Axis closing = assertions({"nostore", "noput", "nosucceed"});
  const Load one_element{fence, put, to_self, elements<1>};
  all.add("Win_fence_open", "the fence that opens an epoch", {fence, nothing, to_self},
          Script{{open}}, {assertions({"nostore", "noput", "noprecede"})});
  all.add("Win_fence_close", "the closing fence, after one element to oneself", one_element,
          Script{{close}}, {closing, axes::put});
  all.add("Win_fence_close_collective", "the closing fence, after all put to rank 0",
          {fence, put, fan_in}, Script{{close}}, {closing, axes::put});
  all.add("Win_fence_close_delayed", "the closing fence, after puts to the next rank and a pause",
          {fence, put, shift}, Script{{close}, Clock::slowest, close},
          {messages_axis("1,16", "to the next rank"), delay("before the fence")});
  // A fence without assertions both closes and opens.
  all.add("Win_fence_openclose", "a fence that closes one epoch and opens the next", one_element,
          Script{{close}}, {axes::put});
}

void add_origin_side(const Catalogue& all) {
  const Load puts{pscw, put, fan_out};
  const Load empty{pscw, nothing, fan_out};
  const Axis late =
      axes::count("late", "the rank that posts late, or 0 for all targets", "0,1", 0, INT_MAX - 1);
  all.add("Win_start", "start, the targets having posted", empty, Script{{open}, Clock::origin});
  all.add("Win_start_delayed_post", "start, while targets post late", empty,
          Script{{open}, Clock::origin, expose},
          {assertions({"nostore", "noput"}), delay("before the late post"), late});
  all.add("Win_complete", "complete, after a put to each other rank", puts,
          Script{{close}, Clock::origin}, {axes::put});
  all.add("Win_startcomplete", "start to complete, with a put to each other rank", puts,
          Script{{open, close}, Clock::origin}, {axes::put});
  all.add("Win_complete_n", "complete, after many puts and a pause", puts,
          Script{{close}, Clock::origin, close},
          {messages_axis("1,16", "to each target"), delay("before complete")});
  all.add("Win_complete_delayed_wait", "complete, while the targets wait late", puts,
          Script{{close}, Clock::origin, drain}, {axes::put, delay("before the targets wait")});
}

void add_target_side(const Catalogue& all) {
  const Load puts{pscw, put, fan_in};
  const Axis late_origins = delay("before the origins complete");
  all.add("Win_post", "post, for all ranks", {pscw, nothing, whole_ring}, Script{{expose}});
  all.add("Win_wait_early_complete", "wait, the origins having completed", puts,
          Script{{drain}, Clock::target, drain}, {axes::put, delay("before the target waits")});
  all.add("Win_wait_delayed_complete", "wait, while the origins complete late", puts,
          Script{{drain}, Clock::target, close}, {axes::put, late_origins});
  all.add("Win_test", "one test, the origins having completed", puts,
          Script{.span = {test}, .clock = Clock::target, .line_up = test}, {axes::put});
  all.add("Win_test_delayed", "one test, while the origins complete late", puts,
          Script{{test}, Clock::target, close}, {axes::put, late_origins});
}

void add_locks(const Catalogue& all) {
  const Load empty{lock, nothing, to_target};
  all.add("Win_lock", "lock", empty, Script{{open}, Clock::origin}, {axes::busy});
  all.add("Win_lock_desync", "lock, while the target is busy outside MPI", empty,
          Script{{open}, Clock::origin, drain}, {delay("for which the target is busy")});
  all.add("Win_unlock", "unlock, after a pause", {lock, put, to_target},
          Script{{close}, Clock::origin, close}, {axes::put, delay("before unlock"), axes::busy});
}

}  // namespace

void add_synchronisation(const Catalogue& all) {
  add_fences(all);
  // Open MPI's shared-memory component hangs under NOCHECK, so that is not a default.
  const Axis posting = assertions({"nocheck", "nostore", "noput"}).with("none,noput");
  add_origin_side(all.with({posting}));
  add_target_side(all.with({posting}));
  const Axis target = axes::count("target", "the rank that rank 0 locks", "1", 0, INT_MAX - 1);
  add_locks(all.with({assertions({"nocheck"}), axes::lock, target}));
}

}  // namespace portolan::bench::rma
