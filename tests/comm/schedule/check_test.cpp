#include <portolan/comm/schedule/check.hpp>

#include <random>

#include <gmock/gmock.h>

#include <portolan/comm/schedule/generate.hpp>

namespace portolan::comm {
namespace {

std::string verdict(const Schedule& schedule) {
  try {
    check(schedule);
    return "accepted";
  } catch (const ScheduleError& error) {
    return error.what();
  }
}

#define EXPECT_VERDICT(schedule, words) EXPECT_THAT(verdict(schedule), testing::HasSubstr(words))

Schedule chain() { return generate({Collective::broadcast, Algorithm::chain, 4}); }
Schedule flat_allreduce() { return generate({Collective::allreduce, Algorithm::flat, 3}); }

TEST(Check, FindsARace) {
  Schedule schedule = chain();
  schedule.steps[2][0].waits.clear();
  EXPECT_EQ(verdict(schedule),
            "rank 2, step 0: race: reads rank 1's output[0] without waiting for rank 1, step 0, "
            "which writes it");
}

TEST(Check, FollowsWaitsThroughOtherRanks) {
  Schedule schedule = chain();
  schedule.steps[3][0].sources = {{1, BufferKind::output, 0}};
  EXPECT_VERDICT(schedule, "accepted");
  schedule.steps[2][0] = {.sources = {{0, BufferKind::input, 0}},
                          .target = {2, BufferKind::output, 0}};
  EXPECT_VERDICT(schedule, "rank 3, step 0: race");
}

TEST(Check, FindsAReadOfTheRanksOwnLaterWrite) {
  Schedule schedule = chain();
  schedule.steps[1][0].sources = {{1, BufferKind::output, 0}};
  EXPECT_VERDICT(schedule, "rank 1, step 0: race");
}

TEST(Check, BlamesAStepOnTheCycleForADeadlock) {
  Schedule schedule = chain();
  schedule.steps[0][0].waits = {{3, 0}};
  schedule.steps[2][0].waits.push_back({3, 0});
  EXPECT_THAT(verdict(schedule), testing::ContainsRegex("rank [23], step 0: deadlock"));
}

TEST(Check, FindsWrongReductions) {
  Schedule schedule = flat_allreduce();
  auto& sources = schedule.steps[1][0].sources;
  std::swap(sources[0], sources[2]);
  EXPECT_VERDICT(schedule, "rank 1, step 0: reduces in another order than rank 0");
  sources[0] = sources[1];
  EXPECT_VERDICT(schedule, "rank 1, step 0: counts rank 1's input twice");
  sources.erase(sources.begin());
  EXPECT_VERDICT(schedule, "rank 1, step 0: rank 1's output[0] lacks the input of rank 2");

  schedule = generate({Collective::reduce_scatter, Algorithm::flat, 3});
  schedule.steps[2][0].sources[1].index = 0;
  EXPECT_VERDICT(schedule, "rank 2, step 0: reduces data from input[2] with data from input[0]");
}

TEST(Check, FindsMisplacedAndMissingChunks) {
  Schedule schedule = generate({Collective::alltoall, Algorithm::flat, 3});
  schedule.steps[0].pop_back();
  EXPECT_VERDICT(schedule, "no step writes rank 0's output[2]");
  schedule.steps[0][1].sources[0].index = 2;
  EXPECT_VERDICT(schedule, "rank 0, step 1: rank 0's output[1] needs input[0] and gets input[2]");
}

TEST(Check, RefusesMalformedSteps) {
  const auto with = [](const Step& step) {
    Schedule schedule = chain();
    schedule.steps[1].push_back(step);
    return schedule;
  };
  const Chunk data{0, BufferKind::input, 0};
  const Chunk spare{1, BufferKind::scratch, 0};
  EXPECT_VERDICT(with({{}, {data}, spare}), "accepted");
  EXPECT_VERDICT(with({{}, {}, spare}), "rank 1, step 1: has no source");
  EXPECT_VERDICT(with({{{4, 0}}, {data}, spare}), "waits for rank 4, step 0, which does not exist");
  EXPECT_VERDICT(with({{}, {data, data}, spare}), "broadcast does not reduce");
  EXPECT_VERDICT(with({{}, {{2, BufferKind::input, 0}}, spare}),
                 "rank 2's input[0] does not exist");
  EXPECT_VERDICT(with({{}, {{2, BufferKind::scratch, 5}}, spare}), "which no step writes");
  EXPECT_VERDICT(with({{}, {data}, {2, BufferKind::scratch, 0}}), "not its own output or scratch");
  EXPECT_VERDICT(with({{}, {data}, {1, BufferKind::output, 0}}), "which step 0 wrote");
}

TEST(Check, RefusesMalformedHeaders) {
  EXPECT_VERDICT(Schedule{}, "the number of ranks is 0");
  Schedule schedule = chain();
  schedule.root = 4;
  EXPECT_VERDICT(schedule, "root is 4");
  schedule.pieces = 0;
  EXPECT_VERDICT(schedule, "pieces is 0");
}

// The generators waste nothing, so a schedule that loses a step or a source must be wrong.
TEST(Check, RefusesEveryGeneratedScheduleWithSomethingTakenOut) {
  std::mt19937 random{7};
  for (int trial = 0; trial < 2000; ++trial) {
    const Collective collective = all_collectives.at(random() % all_collectives.size());
    const auto algorithms = algorithms_for(collective);
    const int ranks = 2 + static_cast<int>(random() % 7);
    Schedule schedule = generate({collective, algorithms[random() % algorithms.size()], ranks});
    const std::uint64_t before = fingerprint(schedule);
    auto& table = schedule.steps[random() % ranks];
    if (table.empty()) continue;
    const auto step = table.begin() + static_cast<int>(random() % table.size());
    if (trial % 2 == 0) {
      table.erase(step);
    } else {
      step->sources.erase(step->sources.begin() +
                          static_cast<int>(random() % step->sources.size()));
    }
    EXPECT_NE(verdict(schedule), "accepted") << "trial " << trial;
    EXPECT_NE(fingerprint(schedule), before);
  }
}

}  // namespace
}  // namespace portolan::comm
