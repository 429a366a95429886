#include <portolan/bench/rma/rig.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

MPI_Op mpi_op(payload::Combine combine) {
  const std::array<MPI_Op, 4> ops{MPI_REPLACE, MPI_SUM, MPI_MAX, MPI_MIN};
  return ops.at(static_cast<std::size_t>(combine));
}

template <class Transfers, class RankOf>
comm::Group group_of(MPI_Comm comm, const Transfers& transfers, RankOf rank_of) {
  std::vector<int> ranks(transfers.size());
  std::ranges::transform(transfers, ranks.begin(), rank_of);
  return {comm, ranks};
}

}  // namespace

Rig::Rig(State& state, Sync sync, Load load)
    : state_{&state},
      sync_{sync},
      traffic_{state, std::move(load)},
      op_{mpi_op(traffic_.load().combine)},
      origins_{group_of(state.comm(), traffic_.incoming(), &Traffic::Incoming::origin)},
      targets_{group_of(state.comm(), traffic_.outgoing(),
                        [](const auto& transfer) { return transfer.target.rank; })},
      options_{window_options(state, traffic_.slots())} {
  const auto no_locks = options_.hints.find("no_locks");
  state.skip_if(
      sync == Sync::lock && no_locks != options_.hints.end() && no_locks->second == "true",
      "it takes locks, which the hint no_locks rules out");
  if (traffic_.load().operation == Operation::none || traffic_.layout().bytes() == 0)
    needs_working_memory(state);
  renew_window();
}

void Rig::renew_window() { window_.emplace(open_window_over(*state_, options_, traffic_.slots())); }

void Rig::issue(const comm::Access& epoch, std::span<const Traffic::Outgoing> transfers) const {
  const comm::Layout& layout = traffic_.layout();
  switch (traffic_.load().operation) {
    case Operation::none:
      break;
    case Operation::put:
      for (const auto& [buffer, target] : transfers) epoch.put(buffer, layout, target);
      break;
    case Operation::get:
      for (const auto& [buffer, target] : transfers) epoch.get(buffer, layout, target);
      break;
    case Operation::accumulate:
      for (const auto& [buffer, target] : transfers) epoch.accumulate(buffer, layout, target, op_);
      break;
    case Operation::get_accumulate:
      for (const auto& t : transfers)
        epoch.get_accumulate(t.buffer, traffic_.fetched(t), layout, t.target, op_);
  }
}

comm::AccessRequest Rig::request(const comm::PassiveAccess& epoch,
                                 const Traffic::Outgoing& transfer) const {
  const auto& [buffer, target] = transfer;
  switch (traffic_.load().operation) {
    case Operation::none:
      break;
    case Operation::put:
      return epoch.request_put(buffer, traffic_.layout(), target);
    case Operation::get:
      return epoch.request_get(buffer, traffic_.layout(), target);
    case Operation::accumulate:
      return epoch.request_accumulate(buffer, traffic_.layout(), target, op_);
    case Operation::get_accumulate:
      return epoch.request_get_accumulate(buffer, traffic_.fetched(transfer), traffic_.layout(),
                                          target, op_);
  }
  return {};
}

std::size_t Rig::round(const std::function<void()>& prepare, const std::function<void()>& epochs,
                       const std::function<std::size_t()>& check) const {
  const bool passive = sync_ == Sync::lock;
  const auto holding_own_slots = [&](const auto& work) {
    std::optional<comm::LockEpoch> own;
    if (passive && is_target()) own.emplace(window(), state_->rank(), comm::Lock::exclusive);
    work();
    if (own) own->close();
  };
  holding_own_slots(prepare);
  if (passive) PORTOLAN_MPI(MPI_Barrier, state_->comm());
  epochs();
  if (passive) PORTOLAN_MPI(MPI_Barrier, state_->comm());
  std::size_t wrong = 0;
  holding_own_slots([&] { wrong = check(); });
  return wrong;
}

std::size_t Rig::round(const std::function<void()>& epochs, std::int64_t times) {
  return round([&] { traffic_.prepare(); }, epochs, [&] { return traffic_.count_wrong(times); });
}

void Rig::measure_rounds(const payload::Account& account, const payload::CheckedRound& checked) {
  payload::Account full = traffic_.completed(account);
  full.release = [&] {
    free_window();
    if (account.release) account.release();
  };
  payload::measure(*state_, full, checked);
}

void Rig::measure(const payload::Account& account, const Round& epochs) {
  state_->takes_steps(1);
  const bool warm = state_->get<bool>("warm");
  measure_rounds(account, [&](Stopwatch& watch, std::int64_t) {
    return round([&] { run_round(state_->comm(), warm, epochs, watch); }, warm ? 2 : 1);
  });
}

void needs_working_memory(State& state) {
  if (payload::memory_of(state) == payload::Memory::host) return;
  constexpr std::size_t bytes = 64;
  const Message message{.slot_bytes = bytes,
                        .layout = [] { return comm::Layout::of<std::byte>(bytes); }};
  Rig probe{state, Sync::fence, {Operation::put, shift(state.ranks(), 1), message}};
  const std::size_t wrong = probe.round([&] { probe.issue(comm::FenceEpoch{probe.window()}); });
  probe.free_window();
  state.skip_if(wrong > 0, "this MPI does not put to device memory");
}

void describe_passive_target(State& state, double busy_seconds) {
  state.detail("target", busy_seconds > 0
                             ? fmt::format("computes for {}, then waits in MPI_Barrier",
                                           readable_seconds(busy_seconds))
                             : "waits in MPI_Barrier");
}

}  // namespace portolan::bench::rma
