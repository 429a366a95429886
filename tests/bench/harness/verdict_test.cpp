// All ranks agree on each skip, verdict and stop.

#include <algorithm>

#include <gmock/gmock.h>

#include <portolan/bench/results/statistics.hpp>
#include <portolan/comm/core/mpi.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

using testing::HasSubstr;

bool is_last(const State& state) { return state.rank() == state.ranks() - 1; }

/// Measures rounds that claim to take `seconds(round)`, and returns how many there were.
int pretend(State& state, const std::function<double(int)>& seconds) {
  int rounds = 0;
  state.measure_rounds([&](Stopwatch& watch) { watch.add(seconds(rounds++)); });
  return rounds;
}

TEST(Verdict, FiguresComeFromTheSlowestRank) {
  const Result result = test::measure([](State& state) {
    state.moves_bytes(6e9);
    state.does(4e9, Operations::integer);
    state.takes_steps(1e9);
    pretend(state, [&](int) { return is_last(state) ? 2.0 : 1.0; });
    state.verify(0);
  });
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_EQ(result.metric("bandwidth"), 3);
  EXPECT_EQ(result.metric("rate"), 2);
  EXPECT_EQ(result.metric("latency"), 2);
  EXPECT_EQ(result.metrics.at("rate").unit, "Gop/s");
}

TEST(Verdict, AWrongValueOnOneRankFailsAllAndLeavesNoFigure) {
  const Result result = test::measure([](State& state) {
    state.moves_bytes(1);
    pretend(state, [](int) { return 1.0; });
    state.metric("extra", 1, "");
    state.verify(is_last(state) ? 7 : 0);
  });
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_THAT(result.reason, HasSubstr("7 wrong"));
  EXPECT_TRUE(result.metrics.empty() && result.samples.empty() && !result.seconds);
}

TEST(Verdict, AResultThatNothingCheckedFails) {
  const Result result =
      test::measure([](State& state) { pretend(state, [](int) { return 1.0; }); });
  EXPECT_THAT(result.reason, HasSubstr("checked nothing"));
}

TEST(Verdict, OneRanksReasonSkipsAll) {
  const Result result = test::measure([](State& state) {
    state.skip_if(is_last(state), "no widget");
    ADD_FAILURE() << "went on after the skip";
  });
  EXPECT_EQ(result.status, Status::skipped);
  EXPECT_EQ(result.reason, "no widget");
}

TEST(Verdict, MemoryIsCountedOverAllRanksOnTheNode) {
  const Result result = test::measure([](State& state) {
    state.needs({.host = 1.5 * static_cast<double>(free_host_bytes()) / state.ranks()});
  });
  EXPECT_EQ(result.status, Status::skipped);
  EXPECT_THAT(result.reason, HasSubstr("is free"));
}

TEST(Stopping, SteadyWorkStopsEarlyAndNoisyWorkGoesOn) {
  const auto samples = [](const std::function<double(int)>& seconds) {
    const auto run = [&](State& state) {
      state.budget() = {.seconds = 60, .min_samples = 10, .max_samples = 200, .warm_up_seconds = 0};
      const int rounds =
          pretend(state, [&](int round) { return is_last(state) ? seconds(round) : 0; });
      EXPECT_THAT(comm::all_gather(state.comm(), rounds), testing::Each(rounds));
      state.verify(0);
    };
    return test::measure(run).samples;
  };
  EXPECT_THAT(samples([](int round) { return round == 0 ? 9.0 : 1.0; }),
              testing::AllOf(testing::SizeIs(10), testing::Each(1.0)));
  EXPECT_EQ(samples([](int round) { return 1.0 + round % 2; }).size(), 200);
}

TEST(Statistics, TheIntervalComesFromTheTabulatedOrderStatistics) {
  std::vector<double> samples(100);
  std::ranges::generate(samples, [next = 101.0]() mutable { return --next; });
  const Timing timing = summarise(samples);
  EXPECT_EQ(timing.median, 50.5);
  EXPECT_EQ(timing.min, 1);
  EXPECT_THAT(timing.ci95, testing::ElementsAre(40, 61));
  EXPECT_THAT(summarise({3, 1, 2}).ci95, testing::ElementsAre(1, 3));
}

}  // namespace
}  // namespace portolan::bench
