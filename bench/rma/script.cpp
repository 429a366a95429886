#include <portolan/bench/rma/script.hpp>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>

namespace portolan::bench::rma {
namespace {

using enum Step;

/// One rank's way through a script. Each assertion is made on the calls and ranks where it is true.
class Performance {
 public:
  Performance(const State& state, const Script& script, const Rig& rig, Waits waits)
      : state_{state}, script_{script}, rig_{rig}, waits_{waits} {}

  void operator()(Stopwatch& watch) {
    watch_ = &watch;
    if (rig_.load().sync == Sync::lock) return with_lock();
    // Poisoning the slots was a store, so NOSTORE becomes true only after a synchronisation.
    if (no_store_) comm::FenceEpoch{rig_.window()}.close({.no_precede = true, .no_succeed = true});
    rig_.load().sync == Sync::fence ? with_fences() : with_post_and_start();
  }

 private:
  void with_fences() const {
    const bool no_precede = wants("noprecede");
    const comm::FenceAssertions opening{no_store_, no_put_, no_precede, false};
    const comm::FenceAssertions closing{no_store_, wants("noput"), no_precede && quiet_,
                                        wants("nosucceed")};
    std::optional<comm::FenceEpoch> epoch;
    access(true, epoch, [&] { epoch.emplace(rig_.window(), opening); }, closing);
  }

  void with_post_and_start() const {
    const comm::PostAssertions posting{no_check_, no_store_, no_put_};
    std::optional<comm::ExposureEpoch> exposure;
    step(expose, is_target_, [&] { exposure.emplace(rig_.window(), rig_.origins(), posting); });
    // No start may skip its check before all targets have posted.
    if (no_check_ && script_.line_up != open) PORTOLAN_MPI(MPI_Barrier, state_.comm());
    std::optional<comm::AccessEpoch> epoch;
    access(is_origin_, epoch, [&] { epoch.emplace(rig_.window(), rig_.targets(), check_); });
    step(test, is_target_ && script_.span.to == test, [&] { std::ignore = exposure->try_close(); });
    step(drain, is_target_, [&] { exposure->close(); });
  }

  void with_lock() const {
    const int target = is_origin_ ? rig_.outgoing().front().target : MPI_PROC_NULL;
    const bool shared = state_.get<std::string>("lock", {}) == "shared";
    const auto kind = shared ? comm::Lock::shared : comm::Lock::exclusive;
    std::optional<comm::LockEpoch> epoch;
    access(is_origin_, epoch, [&] { epoch.emplace(rig_.window(), target, kind, check_); });
    step(drain, !is_origin_, [&] { spin_for(waits_.busy); });
  }

  /// The three steps of an access epoch.
  void access(bool takes_part, auto& epoch, auto opens, auto... closing) const {
    step(open, takes_part, opens);
    step(issue, takes_part, [&] { rig_.issue(*epoch); });
    step(close, takes_part, [&] { epoch->close(closing...); });
  }

  void step(Step which, bool takes_part, auto call) const {
    const bool stops = timed_ && which == script_.span.to;
    if (which == script_.line_up) watch_->line_up();
    if (which == script_.pause && takes_part) spin_for(waits_.pause);
    if (timed_ && which == script_.span.from) watch_->start();
    if (takes_part) call();
    if (stops) watch_->stop();
  }

  [[nodiscard]] bool wants(std::string_view one) const { return asked_ == one || asked_ == "all"; }

  const State& state_;
  const Script& script_;
  const Rig& rig_;
  Waits waits_;
  Stopwatch* watch_ = nullptr;
  std::string asked_ = state_.get<std::string>("assert", "none");
  bool is_origin_ = rig_.is_origin();
  bool is_target_ = rig_.is_target();
  bool timed_ =
      script_.clock == Clock::slowest || (script_.clock == Clock::origin ? is_origin_ : is_target_);
  bool quiet_ = rig_.load().operation == Operation::nothing;
  bool no_store_ = wants("nostore");
  bool no_put_ = wants("noput") && (quiet_ || !is_target_);
  bool no_check_ = wants("nocheck") && script_.pause != expose;
  comm::Check check_ = no_check_ ? comm::Check::skip : comm::Check::perform;
};

std::string describe(const Load& load, Span span) {
  using Names = std::array<const char*, 6>;
  constexpr Names operations{"no operation", "MPI_Put", "MPI_Get", "MPI_Accumulate"};
  const char* call = operations.at(static_cast<std::size_t>(load.operation));
  const std::array calls{Names{"", "the opening MPI_Win_fence", call, "the closing MPI_Win_fence"},
                         Names{"MPI_Win_post", "MPI_Win_start", call, "MPI_Win_complete",
                               "MPI_Win_test", "MPI_Win_wait"},
                         Names{"", "MPI_Win_lock", call, "MPI_Win_unlock"}};
  const auto name = [&](Step step) {
    return calls.at(static_cast<std::size_t>(load.sync)).at(static_cast<std::size_t>(step));
  };
  const auto [from, to] = span;
  return from == to ? name(from) : fmt::format("{} to {}", name(from), name(to));
}

}  // namespace

void Script::operator()(State& state, const Load& load, std::optional<Waits> given) const {
  Rig rig{state, load};
  Waits waits = given.value_or(Waits{axes::seconds(state, "delay"), axes::seconds(state, "busy")});
  if (const int late = state.get("late", 0); late != 0 && late != state.rank()) waits.pause = 0;
  if (const double busy = pause == drain ? waits.pause : waits.busy;
      busy > 0 && load.sync == Sync::lock) {
    state.detail("target",
                 fmt::format("computes for {}, then waits in MPI_Barrier", readable_seconds(busy)));
  }
  const bool delivers = span.from <= issue && span.to == (load.sync == Sync::pscw ? drain : close);
  rig.measure({.span = describe(load, span), .clock = clock, .delivers = delivers},
              Performance{state, *this, rig, waits});
}

}  // namespace portolan::bench::rma
