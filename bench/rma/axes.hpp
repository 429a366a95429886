#pragma once
// The axes that measurements share. Each is read by the one block that it changes, which also has
// the value for a measurement without it, so listing an axis is all that a measurement does.

#include <algorithm>

#include <portolan/bench/payload/account.hpp>

namespace portolan::bench::rma::axes {

inline Axis count(std::string name, std::string help, std::string values, std::int64_t min,
                  std::int64_t max) {
  return {std::move(name), Axis::Kind::count, std::move(help), std::move(values), {}, {}, min, max};
}
inline Axis flag(std::string name, std::string help) {
  return {std::move(name), Axis::Kind::flag, std::move(help), "true,false"};
}

/// The point's value on a choice axis whose choices are in the order of `Enum`. Without the
/// axis, it is the axis's default.
template <class Enum>
Enum chosen(const State& state, const Axis& axis) {
  const auto name = state.get(axis.name, axis.values);
  return static_cast<Enum>(std::ranges::find(axis.choices, name) - axis.choices.begin());
}

/// The point's value on an axis of microseconds, or 0 if it has no such axis.
inline double seconds(const State& state, std::string_view axis) {
  return 1e-6 * state.get(axis, 0);
}

constexpr std::int64_t longest_delay = 10'000'000;  // well inside the watchdog's default

inline Axis delay(const std::string& help) {
  return count("delay", "microseconds " + help, "100", 0, longest_delay);
}
/// `none`, `all`, and those single assertions that can be true for the timed call.
inline Axis assertions(std::vector<std::string> singles) {
  singles.insert(singles.begin(), {"none", "all"});
  return choice_axis("assert", "MPI assertions, each made only where it is true", singles)
      .with("none,all");
}
inline const Axis busy =
    count("busy", "microseconds for which the target computes before it waits in MPI", "0", 0,
          longest_delay);
inline const Axis iterations =
    count("iterations", "in one sample; the time is for one", "1", 1, 1 << 16);
inline const Axis repetitions =
    count("repetitions", "in one sample, each with slots of its own", "1,8", 1, 1 << 10);
/// `messages`, for the pattern next_ranks.
inline const Axis next_messages =
    payload::messages_axis("1,4", "from each rank, one to each of its next ranks");
inline const Axis put = flag("put", "whether the epoch holds a transfer");
inline const Axis lock =
    choice_axis("lock", "the kind of lock", {"exclusive", "shared"}).with("exclusive,shared");
// These two are in the order of payload::Element and payload::Combine.
inline const Axis type = choice_axis("type", "of an element", {"byte", "int32", "double"});
inline const Axis op =
    choice_axis("op", "how values combine at the target", {"replace", "sum", "max", "min"})
        .with("sum");

}  // namespace portolan::bench::rma::axes
