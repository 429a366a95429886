// Transfers whose end is seen by polling. MPI promises progress to a poll only in a passive epoch,
// so all of them run under MPI_Win_lock_all.
#include <thread>

#include <fmt/core.h>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

/// Gives `poll(done)`, which calls `done()` until it is true, with the axis `delay` between looks.
/// It fails the result instead of hanging.
auto poller(State& state) {
  const double pause = axes::seconds(state, "delay");
  return [&state, pause, limit = state.budget().hang_seconds / 4 + pause](auto done) mutable {
    if (done()) return;
    for (const double deadline = now() + limit; now() < deadline;) {
      if (state.crew().oversubscribed) std::this_thread::yield();
      spin_for(pause);
      if (done()) return;
    }
    state.fail(fmt::format("polling saw no end of the transfer in {} s", limit));
    limit = 0;  // the verdict stands, so later rounds need not wait
  };
}

/// A round that times `work(epoch)` on the origin, while the target only lines up.
Round at_origin(const Rig& rig, auto work) {
  return [&rig, work](Stopwatch& watch) {
    if (!rig.is_origin()) return watch.line_up();
    const comm::LockAllEpoch epoch{rig.window()};
    time_once(watch, [&] { work(epoch); });
  };
}

void put_and_read_back(State& state, const Load& load) {
  Rig rig{state, load};
  std::vector<std::byte> seen(std::min<std::size_t>(rig.layout().bytes(), 8));
  const auto word = comm::Layout::of<std::byte>(seen.size());
  const std::size_t last = rig.layout().bytes() - seen.size();
  // After a flush the first look must find the word, so there is no loop.
  const Round round = at_origin(rig, [&](const comm::PassiveAccess& epoch) {
    rig.issue(epoch);
    epoch.flush(1);
    epoch.get(seen.data(), word, {1, last});
    epoch.flush(1);
    state.verify(std::ranges::equal(rig.buffers().view().subspan(last), seen) ? 0 : 1);
  });
  rig.measure({"MPI_Put, flush, MPI_Get of its last word, flush", Clock::origin}, round);
}

void transfer_and_acknowledge(State& state, const Load& load) {
  Rig rig{state, load};
  state.detail("target", "polls a flag with MPI_Fetch_and_op and MPI_Iprobe");
  // The flag has a window of its own, so that it is in host memory wherever the data is.
  std::optional<comm::Window> flag{open_window(state, {.bytes = sizeof(std::int64_t)})};
  const auto word = comm::Layout::of<std::int64_t>(1);
  std::int64_t number = 0;
  comm::LockEpoch{*flag, state.rank(), comm::Lock::exclusive}.put(&number, word, {state.rank()});
  std::optional<comm::LockAllEpoch> flags;
  auto poll = poller(state);

  const Round announce = at_origin(rig, [&](const comm::PassiveAccess& epoch) {
    rig.issue(epoch);
    epoch.flush(1);
    flags->accumulate(&number, word, {1}, MPI_REPLACE);
    flags->flush(1);
    PORTOLAN_MPI(MPI_Recv, nullptr, 0, MPI_BYTE, 1, 0, state.comm(), MPI_STATUS_IGNORE);
  });
  const auto announced = [&] {
    std::int64_t seen = 0;
    flags->fetch_and_op(&number, &seen, {1}, MPI_NO_OP);
    flags->flush(1);
    // A look at its own memory need not drive MPI, which the data may be waiting for.
    int found = 0;
    if (seen != number) PORTOLAN_MPI(MPI_Iprobe, 0, 0, state.comm(), &found, MPI_STATUS_IGNORE);
    return seen == number;
  };
  const Round round = [&](Stopwatch& watch) {
    ++number;
    flags.emplace(flag.value());
    announce(watch);
    if (rig.is_target()) {
      poll(announced);
      PORTOLAN_MPI(MPI_Send, nullptr, 0, MPI_BYTE, 0, 0, state.comm());
    }
    flags->close();
  };
  rig.measure({.span = "the transfer, flush, a flag, flush, to the target's acknowledgement",
               .clock = Clock::origin,
               .release = [&] { flag.reset(); }},
              round);
}

void get_and_poll(State& state, const Load& load) {
  Rig rig{state, load};
  auto poll = poller(state);
  const Round round = at_origin(rig, [&](const comm::PassiveAccess& epoch) {
    auto request = rig.request(epoch, rig.outgoing().front());
    poll([&] { return request.test(); });
  });
  rig.measure({"MPI_Rget, to the MPI_Test that succeeds", Clock::origin}, round);
}

}  // namespace

void add_polling(const Catalogue& all) {
  const Axis delay = axes::delay("between two polls");
  const Load puts{lock, put, pair};
  const Load gets{lock, get, pair};
  all.add("Put_activewait_get", "a put, until the origin reads its last word back", puts,
          put_and_read_back);
  all.add("Put_activewait_twosided", "a put, until the polling target acknowledges it", puts,
          transfer_and_acknowledge);
  all.add("Put_activewait_twosided_sleep", "the same, with pauses between polls", puts,
          transfer_and_acknowledge, {delay});
  all.add("Accumulate_activewait_twosided",
          "an accumulate, until the polling target acknowledges it", {lock, accumulate, pair},
          transfer_and_acknowledge, {axes::type.with("int32"), axes::op});
  all.add("Get_activewait", "a get, until polling sees it complete", gets, get_and_poll);
  all.add("Get_activewait_sleep", "the same, with pauses between polls", gets, get_and_poll,
          {delay});
}

}  // namespace portolan::bench::rma
