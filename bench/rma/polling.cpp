// Transfers whose end is seen by polling. MPI promises progress to a poll only in a passive epoch,
// so all of them run under MPI_Win_lock_all.
#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include <portolan/bench/rma/catalogue.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

using payload::Clock;

/// Polls with a pause between looks, and fails the result instead of hanging.
class Poller {
 public:
  Poller(State& state, double pause_seconds)
      : state_{&state},
        pause_{pause_seconds},
        limit_{state.budget().hang_seconds / 4 + pause_seconds} {}

  template <class Done>
  void until(Done done) {
    if (done()) return;
    for (const double deadline = now() + limit_; now() < deadline;) {
      if (state_->crew().oversubscribed) std::this_thread::yield();
      spin_for(pause_);
      if (done()) return;
    }
    state_->fail(fmt::format("polling saw no end of the transfer in {} s", limit_));
    limit_ = 0;  // the verdict stands, so later rounds need not wait
  }

 private:
  State* state_;
  double pause_;
  double limit_;
};

/// Times `work(epoch)` on rank 0, while rank 1 waits.
void measure_at_origin(State& state, Rig& rig, std::string span,
                       const std::function<void(const comm::PassiveAccess&)>& work) {
  describe_passive_target(state, 0);
  rig.measure({.span = std::move(span), .clock = Clock::origin}, [&](Stopwatch& watch) {
    if (!rig.is_origin()) return watch.line_up();
    const comm::LockAllEpoch epoch{rig.window()};
    watch.line_up();
    watch.start();
    work(epoch);
    watch.stop();
  });
}

void put_and_read_back(State& state) {
  Rig rig{state, Sync::lock, Given{state}.puts(pair())};
  const std::size_t bytes = rig.traffic().layout().bytes();
  const auto word = comm::Layout::of<std::byte>(std::min<std::size_t>(bytes, 8));
  const std::size_t last = bytes - word.bytes();
  std::array<std::byte, 8> seen{};
  std::size_t misread = 0;
  // After a flush the first look must find the word, so there is no loop.
  measure_at_origin(state, rig, "MPI_Put, flush, MPI_Get of its last word, flush",
                    [&](const comm::PassiveAccess& epoch) {
                      rig.issue(epoch);
                      epoch.flush(1);
                      epoch.get(seen.data(), word, {1, last});
                      epoch.flush(1);
                      if (!std::ranges::equal(rig.traffic().sent().subspan(last),
                                              std::span{seen}.first(word.bytes())))
                        ++misread;
                    });
  state.verify(misread);
}

void transfer_and_acknowledge(State& state, Load load, double pause_seconds) {
  Rig rig{state, Sync::lock, std::move(load)};
  state.detail("target", "polls a flag with MPI_Fetch_and_op and MPI_Iprobe");
  // The flag has a window of its own, so that it is in host memory wherever the data is.
  std::optional<comm::Window> flag{open_window(state, {.bytes = sizeof(std::int64_t)})};
  const auto word = comm::Layout::of<std::int64_t>(1);
  std::int64_t round = 0;
  comm::LockEpoch{*flag, state.rank(), comm::Lock::exclusive}.put(&round, word, {state.rank()});
  Poller poller{state, pause_seconds};

  const auto announce = [&](const comm::PassiveAccess& flags, Stopwatch& watch) {
    const comm::LockAllEpoch epoch{rig.window()};
    watch.line_up();
    watch.start();
    rig.issue(epoch);
    epoch.flush(1);
    flags.accumulate(&round, word, {1}, MPI_REPLACE);
    flags.flush(1);
    PORTOLAN_MPI(MPI_Recv, nullptr, 0, MPI_BYTE, 1, 0, state.comm(), MPI_STATUS_IGNORE);
    watch.stop();
  };
  const auto acknowledge = [&](const comm::PassiveAccess& flags, Stopwatch& watch) {
    watch.line_up();
    poller.until([&] {
      std::int64_t seen = 0;
      flags.fetch_and_op(&round, &seen, {1}, MPI_NO_OP);
      flags.flush(1);
      if (seen == round) return true;
      // A look at its own memory need not drive MPI, which the data may be waiting for.
      int found = 0;
      PORTOLAN_MPI(MPI_Iprobe, 0, 0, state.comm(), &found, MPI_STATUS_IGNORE);
      return false;
    });
    PORTOLAN_MPI(MPI_Send, nullptr, 0, MPI_BYTE, 0, 0, state.comm());
  };
  rig.measure({.span = "the transfer, flush, a flag, flush, to the target's acknowledgement",
               .clock = Clock::origin,
               .release = [&] { flag.reset(); }},
              [&](Stopwatch& watch) {
                ++round;
                const comm::LockAllEpoch flags{flag.value()};
                rig.is_origin() ? announce(flags, watch) : acknowledge(flags, watch);
              });
}

void get_and_poll(State& state, double pause_seconds) {
  Rig rig{state, Sync::lock, Given{state}.gets(pair())};
  Poller poller{state, pause_seconds};
  measure_at_origin(state, rig, "MPI_Rget, to the MPI_Test that succeeds",
                    [&](const comm::PassiveAccess& epoch) {
                      auto request = rig.request(epoch, rig.traffic().outgoing().front());
                      poller.until([&] { return request.test(); });
                    });
}

}  // namespace

void add_polling(const Catalogue& all) {
  const Axis delay = axes::delay("between two polls");
  all.function({"Put_activewait_get", "a put, until the origin reads its last word back"},
               put_and_read_back);
  all.function({"Put_activewait_twosided", "a put, until the polling target acknowledges it"},
               [](State& state) { transfer_and_acknowledge(state, Given{state}.puts(pair()), 0); });
  all.function({"Put_activewait_twosided_sleep",
                "the same, with pauses between polls",
                Ranks::pair,
                {delay}},
               [](State& state) {
                 const Given g{state};
                 transfer_and_acknowledge(state, g.puts(pair()), g.seconds("delay"));
               });
  all.function(
      {"Accumulate_activewait_twosided",
       "an accumulate, until the polling target acknowledges it",
       Ranks::pair,
       {axes::type("int32"), axes::op()}},
      [](State& state) { transfer_and_acknowledge(state, Given{state}.accumulates(pair()), 0); });
  all.function({"Get_activewait", "a get, until polling sees it complete"},
               [](State& state) { get_and_poll(state, 0); });
  all.function(
      {"Get_activewait_sleep", "the same, with pauses between polls", Ranks::pair, {delay}},
      [](State& state) { get_and_poll(state, Given{state}.seconds("delay")); });
}

}  // namespace portolan::bench::rma
