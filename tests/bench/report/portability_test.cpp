#include <portolan/bench/report/portability.hpp>

#include <gmock/gmock.h>

#include <portolan/bench/report/csv.hpp>

#include "made_up.hpp"

namespace portolan::bench::report {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

Result gemm(const char* method, std::int64_t n, double rate) {
  return kernel("kernels/gemm", {{"method", method}, {"n", n}, {"type", "double"}}, 1, rate);
}

/// Roofs of 100 GB/s and 1000 GFlop/s.
Source platform(const std::string& name, std::vector<Result> results) {
  results.push_back(kernel("memory/triad", {{"bytes", 1 << 30}}, 100));
  results.push_back(kernel("compute/peak", {{"type", "double"}}, 0, 1000));
  return source_of(name, std::move(results));
}

TEST(Portability, IsTheHarmonicMeanAndZeroIfOnePlatformIs) {
  EXPECT_DOUBLE_EQ(performance_portability(std::vector{1.0, 0.25}), 0.4);
  EXPECT_EQ(performance_portability(std::vector{1.0, 0.0, 0.9}), 0);
}

TEST(Portability, TakesEachPlatformsLargestSizeAgainstItsOwnBestAndRoofs) {
  const std::vector sources{
      platform("one",
               {gemm("native", 64, 900), gemm("native", 512, 200), gemm("vendor", 512, 800)}),
      platform("two", {gemm("native", 4096, 500), gemm("vendor", 4096, 2000)})};
  const Portability study = portability_of(sources);
  const Implementation& native = study.implementations.at(0);
  EXPECT_EQ(native.problem, "kernels/gemm type=double");
  EXPECT_EQ(native.application, "method=native");
  EXPECT_THAT(efficiencies(native, Efficiency::application), ElementsAre(0.25, 0.25));
  EXPECT_THAT(efficiencies(native, Efficiency::architectural), ElementsAre(0.2, 0.5));
  EXPECT_THAT(efficiencies(study.implementations.at(1), Efficiency::architectural),
              ElementsAre(DoubleEq(0.8), 1));
}

TEST(Portability, CountsFailedSkippedAndAbsentAsZero) {
  const Result good = gemm("native", 512, 500);
  const std::vector sources{platform("passes", {good}),
                            platform("skips", {ended(Status::skipped, good)}),
                            platform("fails", {good, ended(Status::failed, gemm("native", 8, 1))}),
                            platform("lacks", {})};
  const Implementation native = portability_of(sources).implementations.at(0);
  EXPECT_THAT(efficiencies(native, Efficiency::application), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(efficiencies(native, Efficiency::architectural), ElementsAre(0.5, 0, 0, 0));
  EXPECT_THAT(p3_csv(sources), HasSubstr("problem,platform,application,fom\n"
                                         "kernels/gemm type=double,\"passes (OpenMP, 2 cores)\","
                                         "method=native,0.002\n"
                                         "kernels/gemm type=double,\"skips (OpenMP, 2 cores)\","
                                         "method=native,\n"));
}

TEST(Portability, HasNoArchitecturalEfficiencyWithoutRoofs) {
  const std::vector sources{platform("one", {gemm("native", 8, 1)}),
                            source_of("two", {gemm("native", 8, 1)})};
  const Implementation native = portability_of(sources).implementations.at(0);
  EXPECT_THAT(efficiencies(native, Efficiency::architectural), testing::IsEmpty());
}

TEST(Portability, CountsTwoRunsOfOnePlatformOnce) {
  const std::vector sources{platform("one", {gemm("native", 8, 100)}),
                            platform("one", {gemm("native", 8, 300)})};
  const Implementation native = portability_of(sources).implementations.at(0);
  EXPECT_THAT(efficiencies(native, Efficiency::architectural), ElementsAre(0.3));
}

}  // namespace
}  // namespace portolan::bench::report
