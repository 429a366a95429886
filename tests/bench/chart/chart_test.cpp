#include <gmock/gmock.h>

#include <portolan/bench/chart/node_chart.hpp>
#include <portolan/bench/chart/slow_nodes.hpp>
#include <portolan/bench/chart/summary.hpp>

namespace portolan::bench {
namespace {

using testing::HasSubstr;

constexpr std::int64_t kibibyte = 1024;
constexpr std::int64_t mebibyte = 1024 * kibibyte;

/// A made-up CPU: 32 KiB at 1 ns, 1 MiB at 4 ns and then 4.8 past its TLB, 16 MiB at 20 ns.
double latency_at(std::int64_t bytes) {
  if (bytes <= 32 * kibibyte) return 1;
  if (bytes <= mebibyte) return bytes <= 256 * kibibyte ? 4 : 4.8;
  return bytes <= 16 * mebibyte ? 20 : 100;
}

Result passed(const char* benchmark, std::int64_t bytes, const char* metric, double value,
              const char* node = "n0") {
  return {.benchmark = benchmark,
          .params = {{"bytes", bytes}},
          .node = node,
          .seconds = Timing{1, 1, {0.99, 1.01}},
          .metrics = {{metric, {value, ""}}}};
}

ResultFile survey(std::vector<Cache> stated) {
  ResultFile file{.machine = {.cpu = {.caches = std::move(stated), .peaks = {.bandwidth = 20}}}};
  for (std::int64_t size = 512; size <= 512 * mebibyte; size *= 2) {
    for (const std::int64_t bytes : {size, size + size / 2}) {
      const double spike = bytes == 4 * kibibyte || bytes == 4 * mebibyte ? 3 : 1;
      file.results.push_back(passed("memory/latency", bytes, "latency", spike * latency_at(bytes)));
    }
    file.results.push_back(passed("memory/read", size, "bandwidth", 1000 / latency_at(size)));
  }
  return file;
}

TEST(Chart, FindsTheCachesInANoisyCurveWhetherOrNotTheyAreStated) {
  // A virtual machine states the whole last cache, and gets a part of it.
  const std::vector<Cache> stated{{1, 32 * kibibyte, 1}, {2, mebibyte, 1}, {3, 64 * mebibyte, 1}};
  for (const ResultFile& file : {survey({}), survey(stated)}) {
    const NodeChart chart = chart_nodes(file).at(0);
    std::vector<std::int64_t> found;
    std::vector<double> roofs;
    for (const Level& level : chart.caches) {
      found.push_back(level.found_bytes);
      roofs.push_back(level.bandwidth.value_or(0));
    }
    EXPECT_THAT(found, testing::ElementsAre(32 * kibibyte, mebibyte, 16 * mebibyte));
    EXPECT_THAT(roofs, testing::ElementsAre(1000, 250, 50));
    EXPECT_EQ(chart.memory.latency.value_or(LatencyPoint{}).nanoseconds, 100);
    EXPECT_EQ(chart.memory.bandwidth, 10);
  }
}

TEST(Chart, MemoryThatSlowsWithSizeIsNoCache) {
  std::vector<LatencyPoint> curve;
  for (std::int64_t size = mebibyte; size <= 512 * mebibyte; size *= 2) {
    curve.push_back({size, size <= 128 * mebibyte ? 140.0 : 190.0});
  }
  EXPECT_THAT(find_plateaus(curve), testing::Each(testing::Field(&Plateau::capacity, 0)));
}

TEST(Chart, ArraysThatFitACacheGiveNoMemoryRoof) {
  const ResultFile file{.machine = {.cpu = {.caches = {{3, 32 * mebibyte, 1}}}},
                        .results = {passed("memory/triad", mebibyte, "bandwidth", 500)}};
  EXPECT_FALSE(chart_nodes(file).at(0).memory.bandwidth);
}

TEST(Summary, GivesTheShareOfAStatedPeak) {
  EXPECT_THAT(summary_text(survey({})), HasSubstr("50.0%"));
}

TEST(Summary, NamesTheSlowNodeAndNoOther) {
  ResultFile file;
  for (const auto& [node, rate] : {std::pair{"n0", 100}, {"n1", 70}, {"n2", 95}, {"n3", 104}}) {
    file.results.push_back(passed("memory/triad", mebibyte, "bandwidth", rate, node));
  }
  EXPECT_THAT(find_slow_nodes(chart_nodes(file)),
              testing::ElementsAre(testing::Field(&SlowNode::node, "n1")));
  EXPECT_THAT(summary_text(file), HasSubstr("n1 reaches 70% of the median on memory/triad"));
}

TEST(Summary, NamesFailuresAndAnUnfinishedRun) {
  const ResultFile file{
      .complete = false,
      .results = {{.benchmark = "memory/dot", .status = Status::failed, .reason = "3 wrong"}}};
  EXPECT_THAT(verdict_text(file),
              testing::AllOf(HasSubstr("1 failed"), HasSubstr("memory/dot: 3 wrong"),
                             HasSubstr("incomplete")));
}

}  // namespace
}  // namespace portolan::bench
