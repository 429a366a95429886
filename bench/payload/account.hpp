#pragma once
// Measuring rounds that check themselves, and saying in the result what was measured.

#include <functional>
#include <string>

#include <portolan/bench/payload/region.hpp>

namespace portolan::bench::payload {

/// Whose stopwatch counts. Where several ranks have that role, it is the slowest of them.
enum class Clock { slowest, origin, target };

struct Account {
  std::string span;  ///< what the stopwatch runs over
  Clock clock = Clock::slowest;
  double bytes = 0;        ///< that all ranks together move in one call
  bool delivers = true;    ///< whether the span holds their whole way; only that gives a bandwidth
  std::int64_t calls = 1;  ///< in one pass; the result is the time of one
  /// Whether a sample repeats the pass until it lasts long enough. Otherwise it has one.
  bool streams = false;
  Memory memory = Memory::host;
  /// Frees, on all ranks, what must be freed collectively before a skip.
  std::function<void()> release;
};

/// Prepares, lines up, times `passes` passes, and returns the number of wrong values on this rank.
using CheckedRound = std::function<std::size_t(Stopwatch& watch, std::int64_t passes)>;

/// Collective. Skips if a first round shows that MPI does not move device memory.
void measure(State& state, const Account& account, const CheckedRound& round);

/// Collective. Skips empty messages on a device, since they cannot show that MPI reaches it.
void skip_if_empty_on_device(const State& state);

/// Collective. Lines up and does `work`, on the stopwatch if this rank's time `counts`.
template <class Work>
void time_once(Stopwatch& watch, Work work, bool counts = true) {
  watch.line_up();
  if (counts) watch.start();
  work();
  if (counts) watch.stop();
}

/// The middle of a streaming round. Filling and poisoning leave the buffers in other caches than
/// a steady stream does, so one pass goes untimed: `pass` runs `passes` + 1 times.
/// All but MPI is inlined, since a call of our own would add a twentieth to a small put.
template <class Pass>
[[gnu::flatten]] void time_stream(Stopwatch& watch, std::int64_t passes, Pass pass) {
  pass();
  time_once(watch, [&] {
    for (std::int64_t i = 0; i < passes; ++i) pass();
  });
}

/// The axis `bytes`.
Axis bytes_axis(std::string values, std::string quick = {});

/// The axis `messages`.
Axis messages_axis(std::string values, std::string help);

}  // namespace portolan::bench::payload
