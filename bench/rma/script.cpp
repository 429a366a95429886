#include <portolan/bench/rma/script.hpp>

#include <array>

#include <fmt/core.h>

namespace portolan::bench::rma {
namespace {

using payload::Clock;

/// One rank's way through one round.
class Performance {
 public:
  Performance(const Script& script, Rig& rig, MPI_Comm comm, Stopwatch& watch)
      : script_{script},
        rig_{rig},
        comm_{comm},
        watch_{watch},
        timed_{script.clock == Clock::slowest ||
               (script.clock == Clock::origin ? rig.is_origin() : rig.is_target())},
        check_{script.assertions.no_check ? comm::Check::skip : comm::Check::perform} {}

  void with_fences() const {
    const Assertions& wanted = script_.assertions;
    const bool quiet = script_.load.operation == Operation::none;
    settle_stores();
    std::optional<comm::FenceEpoch> epoch;
    const comm::FenceAssertions opening{wanted.no_store, no_put(), wanted.no_precede, false};
    const comm::FenceAssertions closing{wanted.no_store, wanted.no_put, wanted.no_precede && quiet,
                                        wanted.no_succeed};
    step(Step::open, [&] { epoch.emplace(rig_.window(), opening); });
    step(Step::issue, [&] { rig_.issue(*epoch); });
    step(Step::close, [&] { epoch->close(closing); });
  }

  void with_post_and_start() const {
    const Assertions& wanted = script_.assertions;
    settle_stores();
    std::optional<comm::ExposureEpoch> exposure;
    std::optional<comm::AccessEpoch> epoch;
    const comm::PostAssertions posting{wanted.no_check, wanted.no_store, no_put()};
    step(Step::expose, rig_.is_target(),
         [&] { exposure.emplace(rig_.window(), rig_.origins(), posting); });
    // No start may skip its check before all targets have posted.
    if (wanted.no_check && script_.line_up != Step::open) PORTOLAN_MPI(MPI_Barrier, comm_);
    step(Step::open, rig_.is_origin(),
         [&] { epoch.emplace(rig_.window(), rig_.targets(), check_); });
    step(Step::issue, rig_.is_origin(), [&] { rig_.issue(*epoch); });
    step(Step::close, rig_.is_origin(), [&] { epoch->close(); });
    if (script_.span.to == Step::test) {
      step(Step::test, rig_.is_target(), [&] { std::ignore = exposure->try_close(); });
    }
    step(Step::drain, rig_.is_target(), [&] { exposure->close(); });
  }

  void with_lock() const {
    const bool locks = rig_.is_origin();
    const int target = locks ? rig_.traffic().outgoing().front().target.rank : MPI_PROC_NULL;
    std::optional<comm::LockEpoch> epoch;
    step(Step::open, locks, [&] { epoch.emplace(rig_.window(), target, script_.lock, check_); });
    step(Step::issue, locks, [&] { rig_.issue(*epoch); });
    step(Step::close, locks, [&] { epoch->close(); });
    if (!locks) spin_for(script_.busy_seconds);
  }

 private:
  template <class Call>
  void step(Step which, bool takes_part, Call call) const {
    const bool stops = timed_ && which == script_.span.to;
    if (which == script_.line_up) watch_.line_up();
    if (which == script_.pause.before) spin_for(script_.pause.seconds);
    if (timed_ && which == script_.span.from) watch_.start();
    if (takes_part) call();
    if (stops) watch_.stop();
  }
  template <class Call>
  void step(Step which, Call call) const {
    step(which, true, call);
  }

  [[nodiscard]] bool no_put() const {
    const Operation operation = script_.load.operation;
    return script_.assertions.no_put &&
           (!rig_.is_target() || operation == Operation::none || operation == Operation::get);
  }

  /// Poisoning the slots was a store, so NOSTORE becomes true only after a synchronisation.
  void settle_stores() const {
    if (!script_.assertions.no_store) return;
    comm::FenceEpoch{rig_.window()}.close({.no_precede = true, .no_succeed = true});
  }

  const Script& script_;
  Rig& rig_;
  MPI_Comm comm_;
  Stopwatch& watch_;
  bool timed_;
  comm::Check check_;
};

std::string describe(const Script& script) {
  using Names = std::array<const char*, 6>;
  constexpr std::array operations{"no operation", "MPI_Put", "MPI_Get", "MPI_Accumulate",
                                  "MPI_Get_accumulate"};
  const char* issue = operations.at(static_cast<std::size_t>(script.load.operation));
  const std::array<Names, 3> calls{
      Names{"", "the opening MPI_Win_fence", issue, "the closing MPI_Win_fence"},
      Names{"MPI_Win_post", "MPI_Win_start", issue, "MPI_Win_complete", "MPI_Win_test",
            "MPI_Win_wait"},
      Names{"", "MPI_Win_lock", issue, "MPI_Win_unlock"}};
  const auto name = [&](Step step) {
    return calls.at(static_cast<std::size_t>(script.sync)).at(static_cast<std::size_t>(step));
  };
  const auto [from, to] = script.span;
  return from == to ? name(from) : fmt::format("{} to {}", name(from), name(to));
}

}  // namespace

void measure(State& state, const Script& script) {
  Rig rig{state, script.sync, script.load};
  if (script.sync == Sync::lock) describe_passive_target(state, script.busy_seconds);
  const Step completes = script.sync == Sync::pscw ? Step::drain : Step::close;
  rig.measure({.span = describe(script),
               .clock = script.clock,
               .delivers = script.span.from <= Step::issue && script.span.to == completes},
              [&](Stopwatch& watch) {
                const Performance performance{script, rig, state.comm(), watch};
                if (script.sync == Sync::fence) performance.with_fences();
                if (script.sync == Sync::pscw) performance.with_post_and_start();
                if (script.sync == Sync::lock) performance.with_lock();
              });
}

}  // namespace portolan::bench::rma
