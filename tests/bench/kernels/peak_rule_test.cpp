#include <portolan/bench/harness/peak_rule.hpp>

#include <gmock/gmock.h>

#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

using testing::HasSubstr;

constexpr double mebibyte = 1 << 20;

/// The reason for failing, or else the cache that is named, or else "passed".
std::string verdict(const char* metric, double value, Claim claim, const char* type = "double") {
  Machine machine;
  Processor& gpu = machine.gpu.emplace();
  gpu.caches = {{1, 256 << 10, 100}, {2, 50 << 20, 1}};
  gpu.peaks = {3000, 30000, 60000};
  Result result{.params = {{"type", type}}, .metrics = {{metric, {value, "units"}}}};
  const auto failure = hold_against_peaks(result, machine, claim);
  return failure.value_or(field<std::string>(result.details, "cache").value_or("passed"));
}

TEST(PeakRule, ABandwidthAboveThePeakNeedsACacheThatExplainsIt) {
  EXPECT_EQ(verdict("bandwidth", 2999, {4096 * mebibyte}), "passed");
  EXPECT_THAT(verdict("bandwidth", 3001, {4096 * mebibyte}),
              HasSubstr("above the device's peak of 3000"));
  EXPECT_EQ(verdict("bandwidth", 30000, {100e3}), "L1");
  EXPECT_EQ(verdict("bandwidth", 8000, {32 * mebibyte}), "L2");
  EXPECT_EQ(verdict("bandwidth", 5000, {150 * mebibyte}), "L2 in part");
  EXPECT_THAT(verdict("bandwidth", 7000, {150 * mebibyte}), HasSubstr("no cache holds"));
  EXPECT_EQ(verdict("bandwidth", 5000, {.working_set = 4096 * mebibyte, .devices = 2}), "passed");
}

TEST(PeakRule, NoCacheExcusesArithmetic) {
  EXPECT_EQ(verdict("rate", 30240, {}), "passed") << "a clock 0.8% above the stated one";
  EXPECT_THAT(verdict("rate", 31000, {1024}), HasSubstr("peak of 30000"));
  EXPECT_EQ(verdict("rate", 31000, {}, "float"), "passed");
  EXPECT_THAT(verdict("rate", 62000, {}, "int32"), HasSubstr("peak of 60000"));
  EXPECT_EQ(verdict("rate", 59000, {.matrix_units = true}), "passed");
  EXPECT_THAT(verdict("rate", 62000, {.matrix_units = true}), HasSubstr("peak"));
}

TEST(PeakRule, FailsABenchmarkThatCountsWorkItCannotHaveDone) {
  const Result result = test::measure([](State& state) {
    state.does(1e15, Operations::floating_point);
    state.measure_rounds([](Stopwatch& watch) { watch.add(1e-3); });
    state.verify(0);
  });
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_THAT(result.reason, HasSubstr("above the device's peak"));
  EXPECT_TRUE(result.metrics.empty());
}

}  // namespace
}  // namespace portolan::bench
