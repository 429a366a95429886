#include <portolan/bench/rma/traffic.hpp>

#include <numeric>

#include <fmt/core.h>

namespace portolan::bench::rma {

using enum Operation;
using payload::Seed;

Traffic::Traffic(const State& state, const Load& load)
    : load_{load}, message_{load.message(state)} {
  const Operation operation = load.operation;
  const payload::Memory memory = payload::memory_of(state);
  const int needed = 1 + std::max(state.get("target", 0), state.get("late", 0));
  state.skip_if(needed > state.ranks(),
                fmt::format("needs {} ranks and has {}", needed, state.ranks()));
  if (operation >= accumulate) combine_ = axes::chosen<payload::Combine>(state, axes::op);
  state.skip_if(combine_ != payload::Combine::replace && message_.element == payload::Element::byte,
                "MPI has no arithmetic on bytes; take type=int32 or type=double");

  // Each transfer takes the next buffer of its origin and the next slot of its target. Only
  // accumulates may meet in a slot, and they do unless the axis `disjoint` parts them.
  const bool disjoint =
      operation >= accumulate ? state.get("disjoint", false) : operation != nothing;
  const std::size_t bytes = message_.slot_bytes;
  const int repeats = state.get("messages", state.get("repetitions", 1));
  const int rank = state.rank();
  Origin from{0, state.ranks(), 0, state.get("target", 1), state.get("distance", 1)};
  std::vector<std::size_t> sent(from.ranks);
  std::vector<std::size_t> received(from.ranks);
  for (from.repeat = 0; from.repeat < repeats; ++from.repeat) {
    for (from.rank = 0; from.rank < from.ranks; ++from.rank) {
      const auto [first, count] = load.pattern.targets(from);
      for (int i = 0; i < count; ++i) {
        const int to = (first + i) % from.ranks;
        const Transfer t{from.rank, to, bytes * sent[from.rank]++,
                         disjoint ? bytes * received[to]++ : 0};
        if (t.origin == rank) outgoing_.push_back(t);
        if (t.target == rank) incoming_.push_back(t);
      }
    }
  }
  std::ranges::stable_sort(incoming_, {}, &Transfer::origin);

  const std::size_t slots = disjoint ? std::ranges::max(received) : 1;
  const std::size_t fetches = operation == get_accumulate ? sent[rank] : 0;
  payload::needs_regions(
      state, memory,
      static_cast<double>(bytes) * static_cast<double>(sent[rank] + fetches + slots));
  buffers_ = {memory, bytes * sent[rank]};
  fetched_ = {memory, bytes * fetches};
  slots_ = {memory, bytes * slots};
  layout_ = message_.layout();
  const int ways = operation == nothing ? 0 : operation == get_accumulate ? 2 : 1;
  bytes_moved_ = ways * static_cast<double>(layout_.bytes()) *
                 static_cast<double>(std::reduce(sent.begin(), sent.end()));
}

/// Calls `visit(bytes, expectation)` for each buffer and slot that this rank uses. This is the one
/// account of what each holds before and after a round.
template <class Visit>
void Traffic::for_each_part(std::int64_t times, Visit visit) const {
  const auto at = [&](const payload::Region& region, std::size_t offset) {
    return region.view().subspan(offset, message_.slot_bytes);
  };
  const auto part = [&](std::span<std::byte> bytes, std::optional<Seed> initial,
                        std::vector<Seed> arrivals, std::int64_t n) {
    visit(bytes, {message_.element, initial, std::move(arrivals), combine_, n, message_.gaps});
  };
  // A slot's own values differ from those of the buffer at the same offset.
  const auto in_slot = [&](const Transfer& t) { return Seed{t.target, ~t.slot, round_}; };
  const auto in_buffer = [&](const Transfer& t) { return Seed{t.origin, t.buffer, round_}; };
  for (const Transfer& t : outgoing_) {
    load_.operation == get
        ? part(at(buffers_, t.buffer), {}, {in_slot(t)}, times)
        : part(at(buffers_, t.buffer).first(layout_.extent()), in_buffer(t), {}, 0);
    if (load_.operation == get_accumulate)
      part(at(fetched_, t.buffer), in_slot(t), {in_buffer(t)}, times - 1);
  }
  std::vector<Seed> arrivals;
  for (auto t = incoming_.begin(); t != incoming_.end(); ++t) {
    arrivals.push_back(in_buffer(*t));
    if (t + 1 != incoming_.end() && t[1].slot == t->slot) continue;  // they share the slot
    part(at(slots_, t->slot), load_.operation > put ? std::optional{in_slot(*t)} : std::nullopt,
         std::exchange(arrivals, {}),
         load_.operation == nothing || load_.operation == get ? 0 : times);
  }
}

void Traffic::prepare() {
  ++round_;
  if (message_.new_each_round) layout_ = message_.layout();
  for_each_part(0, [](std::span<std::byte> bytes, const payload::Expectation& expected) {
    expected.initial ? fill(bytes, expected.element, *expected.initial) : payload::poison(bytes);
  });
  payload::poison(fetched_.view());
  for (const payload::Region* region : {&buffers_, &fetched_, &slots_}) region->upload();
}

std::size_t Traffic::count_wrong(std::int64_t times) const {
  for (const payload::Region* region : {&buffers_, &fetched_, &slots_}) region->download();
  std::size_t wrong = 0;
  for_each_part(times, [&](std::span<std::byte> bytes, const payload::Expectation& expected) {
    wrong += payload::count_wrong(bytes, expected);
  });
  return wrong;
}

}  // namespace portolan::bench::rma
