#include <portolan/bench/payload/account.hpp>

#include <array>

#include <portolan/bench/payload/values.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench::payload {

void measure(State& state, const Account& account, const CheckedRound& round) {
  constexpr std::array clocks{"slowest", "origin", "target"};
  state.detail("span", account.span);
  state.detail("clock", std::string{clocks.at(static_cast<std::size_t>(account.clock))});
  state.detail("bytes_moved", static_cast<std::int64_t>(account.bytes));
  if (account.delivers) state.moves_bytes(account.bytes);

  StartLine barrier{state.comm(), nullptr};
  if (account.memory == Memory::device) {
    Stopwatch unread{barrier};
    if (!comm::all_of(state.comm(), round(unread, 1) == 0)) {
      if (account.release) account.release();
      state.skip_if(true, "this MPI does not move device memory in these calls");
    }
  }

  const auto checked = [&](Stopwatch& watch, std::int64_t passes) {
    state.verify(round(watch, passes));
  };
  const std::int64_t passes = account.streams ? Sampler{state.comm(), barrier}.size_batch(
                                                    state.budget(), checked, most_summands - 1)
                                              : 1;
  state.measure_rounds([&](Stopwatch& watch) { checked(watch, passes); }, passes * account.calls);
}

void skip_if_empty_on_device(const State& state) {
  state.skip_if(memory_of(state) == Memory::device && state.get<std::size_t>("bytes") == 0,
                "an empty message touches no device memory");
}

Axis bytes_axis(std::string values, std::string quick) {
  return {.name = "bytes",
          .help = "of one message, rounded up to whole elements",
          .values = std::move(values),
          .quick = std::move(quick)};
}

Axis messages_axis(std::string values, std::string help) {
  return {.name = "messages",
          .help = std::move(help),
          .values = std::move(values),
          .min = 1,
          .max = 1 << 14};
}

}  // namespace portolan::bench::payload
