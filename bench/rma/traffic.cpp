#include <portolan/bench/rma/traffic.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace portolan::bench::rma {
namespace {

using payload::Combine;
using payload::Seed;

/// Collective. The transfers that start on this rank, once it is clear that the load can run.
std::size_t admit(const State& state, const Load& load, payload::Memory memory) {
  int needed = 0;
  for (const Transfer& t : load.pattern) needed = std::max({needed, t.origin + 1, t.target + 1});
  needs_ranks(state, needed);
  state.skip_if(load.combine != Combine::replace && load.message.element == payload::Element::byte,
                "MPI has no arithmetic on bytes; take type=int32 or type=double");
  const auto mine = std::ranges::count(load.pattern, state.rank(), &Transfer::origin);
  const auto buffers = load.operation == Operation::get_accumulate ? 2 * mine : mine;
  payload::needs_regions(state, memory,
                         static_cast<double>(load.message.slot_bytes) *
                             static_cast<double>(buffers + slots_of(load.pattern)));
  return mine;
}

}  // namespace

void run_round(MPI_Comm comm, bool warm, const Round& round, Stopwatch& watch) {
  if (warm) {
    StartLine barrier{comm, nullptr};
    Stopwatch unread{barrier};
    round(unread);
  }
  round(watch);
}

void needs_ranks(const State& state, int needed) {
  state.skip_if(needed > state.ranks(),
                fmt::format("needs {} ranks and has {}", needed, state.ranks()));
}

Traffic::Traffic(State& state, Load load)
    : load_{std::move(load)},
      rank_{state.rank()},
      memory_{payload::memory_of(state)},
      buffer_count_{admit(state, load_, memory_)},
      layout_{load_.message.layout()},
      buffers_{memory_, buffer_count_ * load_.message.slot_bytes},
      fetched_{memory_, load_.operation == Operation::get_accumulate ? buffers_.view().size() : 0},
      slots_{memory_, slots_of(load_.pattern) * load_.message.slot_bytes},
      arrivals_(slots_of(load_.pattern)) {
  const std::size_t bytes = load_.message.slot_bytes;
  std::vector<std::size_t> issued(state.ranks());
  for (const auto& [origin, target, slot] : load_.pattern) {
    const std::size_t buffer = issued[origin]++;
    if (origin == rank_) {
      outgoing_.push_back({buffers_.data() + buffer * bytes, {target, slot * bytes}});
      target_slots_.push_back(slot);
    }
    if (target == rank_) {
      incoming_.push_back({origin, static_cast<std::size_t>(slot), buffer});
      arrivals_[slot].push_back(incoming_.back());
    }
  }
}

payload::Account Traffic::completed(payload::Account account) const {
  const double ways = load_.operation == Operation::none             ? 0
                      : load_.operation == Operation::get_accumulate ? 2
                                                                     : 1;
  account.bytes =
      ways * static_cast<double>(layout_.bytes()) * static_cast<double>(load_.pattern.size());
  account.memory = memory_;
  return account;
}

std::span<std::byte> Traffic::part(const payload::Region& region, std::size_t index) const {
  return region.view().subspan(index * load_.message.slot_bytes, load_.message.slot_bytes);
}

/// A slot's own values differ from those of the buffer with the same number.
Seed Traffic::slot_seed(int rank, std::size_t slot) const { return {rank, ~slot, round_}; }

void Traffic::prepare() {
  ++round_;
  const payload::Element element = load_.message.element;
  if (load_.message.new_each_round) layout_ = load_.message.layout();
  for (std::size_t b = 0; b < buffer_count_; ++b) {
    load_.operation == Operation::get ? payload::poison(part(buffers_, b))
                                      : fill(part(buffers_, b), element, {rank_, b, round_});
  }
  payload::poison(fetched_.view());
  for (std::size_t s = 0; s < arrivals_.size(); ++s) {
    if (arrivals_[s].empty()) continue;
    slots_start_filled() ? fill(part(slots_, s), element, slot_seed(rank_, s))
                         : payload::poison(part(slots_, s));
  }
  for (const payload::Region* region : {&buffers_, &fetched_, &slots_}) region->upload();
}

std::size_t Traffic::count_wrong(std::int64_t times) const {
  for (const payload::Region* region : {&buffers_, &fetched_, &slots_}) region->download();
  const Operation operation = load_.operation;
  const auto wrong_in = [&](std::span<const std::byte> bytes, std::optional<Seed> initial,
                            std::vector<Seed> arrivals, std::int64_t arrived) {
    return payload::count_wrong(bytes, {load_.message.element, initial, std::move(arrivals),
                                        load_.combine, arrived, load_.message.gaps});
  };
  std::size_t wrong = 0;
  for (std::size_t b = 0; b < buffer_count_; ++b) {
    const Seed theirs = slot_seed(outgoing_[b].target.rank, target_slots_[b]);
    if (operation == Operation::get) wrong += wrong_in(part(buffers_, b), {}, {theirs}, times);
    if (operation == Operation::get_accumulate) {
      wrong += wrong_in(part(fetched_, b), theirs, {{rank_, b, round_}}, times - 1);
    }
  }
  for (std::size_t s = 0; s < arrivals_.size() && operation != Operation::get; ++s) {
    if (arrivals_[s].empty()) continue;
    std::vector<Seed> seeds;
    for (const Incoming& from : arrivals_[s]) seeds.push_back({from.origin, from.buffer, round_});
    wrong += wrong_in(part(slots_, s),
                      slots_start_filled() ? std::optional{slot_seed(rank_, s)} : std::nullopt,
                      std::move(seeds), operation == Operation::none ? 0 : times);
  }
  return wrong;
}

}  // namespace portolan::bench::rma
