#include <portolan/bench/rma/rig.hpp>

#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

comm::Group group_of(MPI_Comm comm, const std::vector<Transfer>& transfers, int Transfer::* end) {
  std::vector<int> ranks(transfers.size());
  std::ranges::transform(transfers, ranks.begin(), std::mem_fn(end));
  return {comm, ranks};
}

/// Collective. Skips unless a put through a device window arrives. A point that moves nothing would
/// otherwise time an MPI that takes the window for host memory.
void needs_device_windows(State& state) {
  const auto some_bytes = [](const State&) -> Message {
    return {.slot_bytes = 64, .layout = [] { return comm::Layout::of<std::byte>(64); }};
  };
  Rig probe{state, {Sync::fence, Operation::put, next_ranks, some_bytes}};
  const std::size_t wrong = probe.round([&] { probe.issue(comm::FenceEpoch{probe.window()}); });
  probe.free_window();
  state.skip_if(wrong > 0, "this MPI does not put to device memory");
}

}  // namespace

Rig::Rig(State& state, const Load& load)
    : Traffic{state, load},
      state_{state},
      op_{std::array{MPI_REPLACE, MPI_SUM, MPI_MAX, MPI_MIN}.at(static_cast<int>(combine_))},
      origins_{group_of(state.comm(), incoming(), &Transfer::origin)},
      targets_{group_of(state.comm(), outgoing(), &Transfer::target)} {
  if (load.sync == Sync::two_sided) {
    payload::skip_if_empty_on_device(state);
    return;
  }
  options_ = window_options(state, slots_);
  const auto& hints = options_.hints;
  state.skip_if(passive_ && hints.contains("no_locks") && hints.at("no_locks") == "true",
                "it takes locks, which the hint no_locks rules out");
  if (bytes_moved_ == 0 && slots_.memory() == payload::Memory::device) needs_device_windows(state);
  renew_window();
  if (passive_) state.detail("target", "waits in MPI_Barrier");
}

void Rig::renew_window() { window_.emplace(open_window(state_, options_, &slots_)); }

comm::AccessRequest Rig::request(const comm::PassiveAccess& epoch, const Transfer& t) const {
  using enum Operation;
  std::byte* buffer = buffers_.data() + t.buffer;
  const comm::Target at{t.target, t.slot};
  if (load_.operation == put) return epoch.request_put(buffer, layout(), at);
  if (load_.operation == get) return epoch.request_get(buffer, layout(), at);
  if (load_.operation == accumulate) return epoch.request_accumulate(buffer, layout(), at, op_);
  return epoch.request_get_accumulate(buffer, fetched_.data() + t.buffer, layout(), at, op_);
}

std::size_t Rig::round(const std::function<void()>& prepare, const std::function<void()>& epochs,
                       const std::function<std::size_t()>& check) const {
  const auto holding_own_slots = [&](const auto& work) {
    if (!passive_ || !is_target()) return work();
    const comm::LockEpoch own{window(), state_.rank(), comm::Lock::exclusive};
    return work();
  };
  holding_own_slots(prepare);
  if (passive_) PORTOLAN_MPI(MPI_Barrier, state_.comm());
  epochs();
  if (passive_) PORTOLAN_MPI(MPI_Barrier, state_.comm());
  return holding_own_slots(check);
}

std::size_t Rig::round(const std::function<void()>& epochs, std::int64_t times) {
  // The window and the layout may be new.
  const auto prepare_all = [&] {
    prepare();
    ready_.clear();
    for (const Transfer& t : outgoing()) {
      if (window_)
        ready_.push_back({buffers_.data() + t.buffer, {*window_, layout(), {t.target, t.slot}}});
    }
  };
  return round(prepare_all, epochs, [&] { return count_wrong(times); });
}

void Rig::measure_rounds(payload::Account account, const payload::CheckedRound& checked) {
  account.bytes = bytes_moved_;
  account.memory = buffers_.memory();
  account.release = [this, more = account.release] {
    free_window();
    if (more) more();
  };
  if (!account.streams) state_.takes_steps(1);
  payload::measure(state_, account, checked);
}

void Rig::measure(const payload::Account& account, const Round& epochs) {
  // An untimed round first moves the buffers to the caches where a repeated transfer finds them.
  const bool warm = state_.get<bool>("warm");
  StartLine barrier{state_.comm(), nullptr};
  Stopwatch unread{barrier};
  measure_rounds(account, [&](Stopwatch& watch, std::int64_t) {
    const auto both = [&] {
      if (warm) epochs(unread);
      epochs(watch);
    };
    return round(both, warm ? 2 : 1);
  });
}

}  // namespace portolan::bench::rma
