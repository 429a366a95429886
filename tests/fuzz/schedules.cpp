// Schedules as JSON, through the checker. One that it passes is run here on numbers.

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <portolan/comm/schedule/check.hpp>
#include <portolan/comm/schedule/generate.hpp>
#include <portolan/comm/schedule/json/json.hpp>
#include <portolan/tests/fuzz/target.hpp>

namespace portolan::fuzz {
namespace {

using namespace comm;
using Memory = std::map<std::tuple<int, BufferKind, int>, std::uint64_t>;

std::uint64_t input(int rank, int index) { return mix(mix(0, rank), index); }

void run_step(const Step& step, Memory& memory) {
  std::uint64_t sum = 0;
  for (const auto& [rank, buffer, index] : step.sources) {
    const bool given = buffer == BufferKind::input;
    require(given || memory.contains({rank, buffer, index}),
            "a chunk is written before it is read");
    sum += given ? input(rank, index) : memory.at({rank, buffer, index});
  }
  const auto& [rank, buffer, index] = step.target;
  require(memory.try_emplace({rank, buffer, index}, sum).second, "a chunk is written once");
}

/// Always runs the first rank from `eager` on that can, which races ahead as far as its waits
/// allow.
Memory run(const Schedule& schedule, int eager) {
  Memory memory;
  std::vector<std::size_t> done(schedule.ranks());
  const auto can_run = [&](int rank) {
    return done[rank] < schedule.steps[rank].size() &&
           std::ranges::all_of(
               schedule.steps[rank][done[rank]].waits,
               [&](StepId wait) { return std::cmp_greater(done.at(wait.rank), wait.step); });
  };
  for (int offset = 0; offset < schedule.ranks();) {
    const int rank = (eager + offset++) % schedule.ranks();
    if (!can_run(rank)) continue;
    run_step(schedule.steps[rank][done[rank]++], memory);
    offset = 0;
  }
  for (int rank = 0; rank < schedule.ranks(); ++rank) {
    require(done[rank] == schedule.steps[rank].size(), "every step gets to run");
  }
  return memory;
}

std::uint64_t expected(const Schedule& schedule, int rank, int block, int piece) {
  using enum Collective;
  const Collective collective = schedule.collective;
  const bool scatters = collective == reduce_scatter || collective == alltoall;
  const int index = (scatters ? rank * schedule.pieces : 0) + piece;
  if (!reduces(collective)) return input(collective == broadcast ? schedule.root : block, index);
  std::uint64_t sum = 0;
  for (int from = 0; from < schedule.ranks(); ++from) sum += input(from, index);
  return sum;
}

void check_outputs(const Schedule& schedule, const Memory& memory) {
  const int chunks = output_blocks(schedule.collective, schedule.ranks()) * schedule.pieces;
  for (int rank = 0; rank < schedule.ranks(); ++rank) {
    for (int i = 0; i < chunks && has_output(schedule.collective, rank, schedule.root); ++i) {
      require(memory.at({rank, BufferKind::output, i}) ==
                  expected(schedule, rank, i / schedule.pieces, i % schedule.pieces),
              "an output is what the collective defines");
    }
  }
}

bool check_schedule(std::string_view text) {
  const auto schedule = unless_refused<ScheduleError>([&] { return schedule_from_json(text); });
  if (!schedule) return false;
  require(schedule_from_json(to_json(*schedule)) == *schedule, "a schedule reads back");
  for (int eager = 0; eager < schedule->ranks(); ++eager) {
    check_outputs(*schedule, run(*schedule, eager));
  }
  return true;
}

std::vector<std::string> generated() {
  std::vector<std::string> texts;
  for (const Collective collective : all_collectives) {
    for (const Algorithm algorithm : algorithms_for(collective)) {
      for (const int ranks : {2, 3}) {
        texts.push_back(to_json(generate({collective, algorithm, ranks, ranks - 2})));
      }
    }
  }
  return texts;
}

}  // namespace

const Target schedules{"schedules", check_schedule, generated};

}  // namespace portolan::fuzz
