#include <portolan/bench/rma/pattern.hpp>

#include <algorithm>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench::rma {
namespace {

int slot(Slots slots, int own) { return slots == Slots::disjoint ? own : 0; }

}  // namespace

Pattern pair(int target) { return {{0, target, 0}}; }

Pattern both_ways() { return shift(2, 1); }

Pattern fan_out(int ranks, int first) {
  Pattern pattern;
  for (int r = first; r < ranks; ++r) pattern.push_back({0, r, 0});
  return pattern;
}

Pattern fan_in(int ranks, Slots slots, int first) {
  Pattern pattern;
  for (int r = first; r < ranks; ++r) pattern.push_back({r, 0, slot(slots, r - first)});
  return pattern;
}

Pattern shift(int ranks, int distance) {
  Pattern pattern;
  for (int r = 0; r < ranks; ++r) pattern.push_back({r, (r + distance) % ranks, 0});
  return pattern;
}

Pattern next_ranks(int ranks, int count, Slots slots) {
  Pattern pattern;
  for (int r = 0; r < ranks; ++r) {
    for (int i = 0; i < count; ++i) pattern.push_back({r, (r + 1 + i) % ranks, slot(slots, i)});
  }
  return pattern;
}

Pattern all_to_all(int ranks) {
  Pattern pattern;
  for (int r = 0; r < ranks; ++r) {
    for (int to = 0; to < ranks; ++to) pattern.push_back({r, to, r});
  }
  return pattern;
}

Pattern repeat(const Pattern& pattern, int times) {
  const int slots = slots_of(pattern);
  constexpr std::size_t most_transfers = std::size_t{1} << 25U;  // every rank holds them all
  if (pattern.size() * times > most_transfers) {
    throw InputError{"{} transfers in a round are more than the limit of {}",
                     pattern.size() * times, most_transfers};
  }
  Pattern repeated;
  for (int i = 0; i < times; ++i) {
    for (const auto& [origin, target, slot] : pattern) {
      repeated.push_back({origin, target, i * slots + slot});
    }
  }
  return repeated;
}

int slots_of(const Pattern& pattern) {
  return pattern.empty() ? 0 : std::ranges::max(pattern, {}, &Transfer::slot).slot + 1;
}

}  // namespace portolan::bench::rma
