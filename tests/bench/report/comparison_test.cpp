#include <portolan/bench/report/compare/comparison.hpp>

#include <cmath>
#include <functional>
#include <random>

#include <gmock/gmock.h>

#include "made_up.hpp"

namespace portolan::bench::report {
namespace {

using enum Verdict;
using testing::Each;
using testing::ElementsAre;
using Results = std::vector<Result>;

std::vector<Verdict> verdicts(const std::vector<Results>& baseline, const Results& now) {
  std::vector<Source> sources;
  sources.reserve(baseline.size());
  for (const Results& run : baseline) sources.push_back(source_of("cpu", run));
  const ResultFile file{.results = now};
  std::vector<Verdict> all;
  for (const Change& change : compare(sources, file, 0.05)) all.push_back(change.verdict);
  return all;
}

/// Benchmarks of eight sizes each, with tight intervals. `time` gives each one's time.
Results survey(int benchmarks, const std::function<double(int benchmark, int size)>& time) {
  Results results;
  for (int i = 0; i < 8 * benchmarks; ++i) {
    results.push_back(at_ranks(
        2, timed("p2p/" + std::to_string(i / 8), {{"bytes", 8 << (i % 8)}}, time(i / 8, i % 8))));
  }
  return results;
}

double flat(int /*benchmark*/, int /*size*/) { return 1; }

TEST(Comparison, NamesEachChangeOfStatus) {
  const auto result = [](const char* name, Status status) {
    return status == Status::passed ? timed(name, {}, 1) : ended(status, timed(name, {}, 1));
  };
  using enum Status;
  EXPECT_THAT(
      verdicts({{result("a", passed), result("b", passed), result("c", failed), result("d", failed),
                 result("e", skipped), result("f", passed)}},
               {result("a", failed), result("b", skipped), result("c", passed), result("d", failed),
                result("e", skipped), result("g", passed), result("h", failed)}),
      ElementsAre(fails, skips, mended, still_fails, same, appeared, fails, vanished));
}

TEST(Comparison, NeedsBothTheThresholdAndTheNoise) {
  const auto verdict = [](double seconds, double spread) {
    return verdicts({{timed("a/b", {}, 1, spread)}}, {timed("a/b", {}, seconds, spread)}).at(0);
  };
  EXPECT_EQ(verdict(1.04, 0.001), same);
  EXPECT_EQ(verdict(1.1, 0.001), slower);
  EXPECT_EQ(verdict(0.9, 0.001), faster);
  EXPECT_EQ(verdict(1.1, 0.05), unsure);
}

TEST(Comparison, ExcusesAMedianThatTheFastestSampleDidNotFollow) {
  Result interrupted = timed("a/b", {}, 1.3);
  interrupted.seconds = Timing{1.3, 1, {1.3, 1.3}};
  EXPECT_THAT(verdicts({{timed("a/b", {}, 1)}}, {interrupted}), ElementsAre(unsure));
}

TEST(Comparison, GoesByRateWhereTheWorkDiffers) {
  Result more_work = kernel("compute/peak", {}, 0, 100);
  more_work.seconds = Timing{5, 5, {5, 5}};
  EXPECT_THAT(verdicts({{kernel("compute/peak", {}, 0, 100)}}, {more_work}), ElementsAre(same));
}

TEST(Comparison, KeepsRankCountsApart) {
  const Result result = timed("collective/broadcast", {}, 1);
  EXPECT_THAT(verdicts({{at_ranks(2, result)}}, {at_ranks(4, result)}),
              ElementsAre(appeared, vanished));
}

TEST(Comparison, HoldsANodeAgainstItselfAndANewNodeAgainstTheOld) {
  const auto node = [](const char* name, double bandwidth) {
    return on_node(name, kernel("memory/triad", {}, bandwidth));
  };
  EXPECT_THAT(verdicts({{node("a", 100), node("b", 50)}}, {node("a", 100), node("b", 50)}),
              Each(same));
  EXPECT_THAT(verdicts({{node("a", 100)}}, {node("x", 100), node("y", 85), node("z", 101)}),
              ElementsAre(same, slower, same));
}

TEST(Comparison, LearnsFromRepeatsOfTheBaseline) {
  const auto run = [](double seconds) { return Results{timed("a/b", {}, seconds)}; };
  EXPECT_THAT(verdicts({run(1), run(1.01), run(0.99)}, run(1.15)), ElementsAre(slower));
  EXPECT_THAT(verdicts({run(1), run(1.1), run(0.9)}, run(1.15)), ElementsAre(unsure));
}

TEST(Comparison, ReadsVariationBetweenRunsFromTheOtherResults) {
  std::mt19937 random{1};
  const auto run = [&](double sigma, double planted) {
    std::normal_distribution<double> normal{0, sigma};
    return survey(12, [&](int benchmark, int) {
      return std::exp(normal(random)) * (benchmark == 0 ? planted : 1);
    });
  };
  int alarms = 0;
  int caught = 0;
  for (int pair = 0; pair < 20; ++pair) {
    // Thirty times the intervals within a run.
    alarms += std::ranges::count(verdicts({run(0.06, 1)}, run(0.06, 1)), slower) > 0 ? 1 : 0;
    caught += verdicts({run(0.005, 1)}, run(0.005, 1.1)).front() == slower ? 1 : 0;
  }
  EXPECT_LE(alarms, 1);
  EXPECT_GE(caught, 19);
}

TEST(Comparison, LendsNoNoiseOfCommunicationToAJobOfOneRank) {
  const auto run = [](double restless, double solver) {
    Results results = survey(6, [&](int, int size) { return size % 2 == 0 ? restless : 1; });
    for (const char* method : {"auto", "mpi"}) {
      results.push_back(timed("kernels/cg", {{"cells", "8x8x8"}, {"method", method}}, solver));
    }
    for (const char* name : {"memory/copy", "memory/add"})
      results.insert(results.begin(), kernel(name, {}, 100));
    return results;
  };
  EXPECT_EQ(verdicts({run(1, 1)}, run(1.3, 1.1)).back(), slower);
}

TEST(Comparison, LetsNoBroadSlowdownPassForNoise) {
  EXPECT_THAT(verdicts({survey(12, flat)}, survey(12, [](int, int) { return 1.1; })), Each(slower));
  EXPECT_THAT(verdicts({survey(12, flat)}, survey(12, [](int, int size) { return 9.0 - size; })),
              Each(slower));
  EXPECT_THAT(
      verdicts({survey(1, flat)}, survey(1, [](int, int size) { return size < 5 ? 1 : 1.2; })),
      ElementsAre(same, same, same, same, same, slower, slower, slower));
}

}  // namespace
}  // namespace portolan::bench::report
