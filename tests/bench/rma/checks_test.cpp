// Verdicts: right data passes, wrong data fails, and what cannot run is skipped with its reason.
#include <gmock/gmock.h>

#include <portolan/bench/payload/values.hpp>
#include <portolan/comm/core/mpi.hpp>
#include <portolan/portable/arch/runtime.hpp>
#include <portolan/tests/bench/rma/families.hpp>
#include <portolan/tests/bench/rma/shim.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::test {
namespace {

using bench::Result;
using bench::Status;
using testing::HasSubstr;

int rank() { return comm::rank_of(MPI_COMM_WORLD); }
int ranks() { return comm::size_of(MPI_COMM_WORLD); }

std::vector<Result> run(const std::string& pattern, const std::vector<std::string>& axes = {}) {
  return measure_quickly(mpi_families(), pattern, axes);
}

std::string said_by(const Result& result) {
  return bench::label(result.benchmark, result.params) + ": " + result.reason;
}

void expect_passes(const std::string& pattern, const std::vector<std::string>& axes) {
  for (const Result& result : run(pattern, axes)) {
    if (ranks() == 1 && result.status == Status::skipped) {
      EXPECT_THAT(result.reason, testing::AnyOf(HasSubstr("needs 2 ranks"), HasSubstr("; try ")));
      continue;
    }
    EXPECT_EQ(result.status, Status::passed) << said_by(result);
    EXPECT_TRUE(result.details.contains("span") && result.details.contains("clock"));
  }
}

TEST(Checks, AllPassWithNothingToMoveAndWithAnOddSize) {
  expect_passes("*", {"bytes=0,1001", "memory=host", "messages=3"});
}

TEST(Checks, AllPassInTheOtherWindows) {
  if (ranks() > 2) GTEST_SKIP();
  expect_passes("rma", {"window=create,shared,dynamic", "type=int32", "bytes=12"});
}

TEST(Checks, EveryWayToCombinePasses) {
  expect_passes("rma/Accumulate_concurrent*",
                {"op=sum,max,min,replace", "type=double", "disjoint=false", "warm=true"});
}

TEST(Checks, EveryMeasurementThatMovesDataNoticesItsLoss) {
  if (ranks() != 2) GTEST_SKIP();
  shim::lose_data(true);
  auto results = run("*", {"memory=host"});
  std::ranges::move(run("rma/*borderexchange*", {"compute=false"}), std::back_inserter(results));
  shim::lose_data(false);
  for (const Result& result : results) {
    const bool moves = bench::field<std::int64_t>(result.details, "bytes_moved") > 0;
    EXPECT_EQ(result.status, moves ? Status::failed : Status::passed) << said_by(result);
  }
}

TEST(Checks, OnlyASpanThatDeliversGivesABandwidth) {
  if (ranks() != 2) GTEST_SKIP();
  for (const char* name :
       {"rma/Put", "rma/Get_callduration", "rma/Isend_callduration", "rma/Win_startcomplete"}) {
    EXPECT_FALSE(run(name).at(0).metric("bandwidth")) << name;
  }
  const Result both_ways = run("rma/Put_fence_bidirectional", {"bytes=1000"}).at(0);
  EXPECT_DOUBLE_EQ(both_ways.metric("bandwidth").value_or(0),
                   2e-6 / both_ways.seconds.value_or(bench::Timing{}).median);
}

TEST(Checks, WhatCannotRunSaysWhy) {
  if (ranks() != 2) GTEST_SKIP();
  const auto reason = [](const std::string& name, const std::string& axis) {
    const Result result = run(name, {axis}).at(0);
    EXPECT_EQ(result.status, Status::skipped) << said_by(result);
    return result.reason;
  };
  EXPECT_THAT(reason("rma/Win_lock", "target=7"), HasSubstr("needs 8 ranks and has 2"));
  EXPECT_THAT(reason("rma/Win_start_delayed_post", "late=2"), HasSubstr("needs 3 ranks"));
  EXPECT_THAT(reason("rma/Put_passive", "hints=no_locks=true"), HasSubstr("no_locks"));
  EXPECT_THAT(reason("rma/Accumulate", "type=byte"), HasSubstr("type=int32"));
  for (const char* name : {"rma/Put", "rma/Win_create", "rma/Datatype_strided", "rma/put_bandwidth",
                           "rma/twosided_borderexchange", "p2p/bandwidth", "p2p/matrix"}) {
    EXPECT_THAT(reason(name, "bytes=1024T"), HasSubstr("memory")) << name;
  }
}

TEST(Checks, DeviceMemoryPassesOrIsSkipped) {
  if (ranks() != 2) GTEST_SKIP();
  for (const char* name : {"p2p/latency", "rma/Put_fence"}) {
    const Result result = run(name, {"memory=device"}).at(0);
    EXPECT_NE(result.status, Status::failed) << said_by(result);
    if (!portable::arch::needs_gpu()) {
      EXPECT_THAT(result.reason, HasSubstr("needs a GPU"));
    }
  }
}

TEST(Matrix, ShowsASlowLink) {
  if (ranks() < 3) GTEST_SKIP();
  const int last = ranks() - 1;
  shim::slow_link(1, last, 1e-3);
  const auto results = run("p2p/matrix", {"concurrent=true,false", "bytes=1K"});
  shim::slow_link(-1, -1, 0);
  if (rank() != 0) return;
  for (const Result& result : results) {
    for (const std::string name : {"latency", "bandwidth"}) {
      EXPECT_EQ(bench::field<std::string>(result.details, "worst_" + name + "_link")
                    .value_or("")
                    .find('0'),
                std::string::npos);
    }
    const auto& latency = result.series.at("latency").values;
    const auto& bandwidth = result.series.at("bandwidth").values;
    ASSERT_EQ(std::ssize(latency), ranks() * ranks());
    for (int i = 0; i < ranks() * ranks(); ++i) {
      const auto [low, high] = std::minmax({i / ranks(), i % ranks()});
      const bool slow = low == 1 && high == last;
      EXPECT_EQ(latency[i] > 0 && bandwidth[i] > 0, low != high) << i;
      EXPECT_EQ(latency[i] > 1e5, slow) << i;
      EXPECT_EQ(bandwidth[i] > 0 && bandwidth[i] < 0.01, slow) << i;
    }
  }
}

TEST(Values, AWrongSourceRoundPlaceOrGapIsFound) {
  using namespace bench::payload;
  std::vector<std::int32_t> data(3000);
  const auto bytes = std::as_writable_bytes(std::span{data});
  const auto wrong = [&](Seed seed, Gaps gaps = {}) {
    return count_wrong(bytes, {.element = Element::int32, .arrivals = {seed}, .gaps = gaps});
  };
  fill(bytes, Element::int32, {1, 2, 3});
  EXPECT_EQ(wrong({1, 2, 3}), 0U);
  for (const Seed other : {Seed{0, 2, 3}, Seed{1, 1, 3}, Seed{1, 2, 2}})
    EXPECT_GT(wrong(other), 2900U);
  EXPECT_EQ(wrong({1, 2, 3}, {.block = 2, .period = 3}), 1000U);
  std::swap(data[5], data[2999]);
  EXPECT_EQ(wrong({1, 2, 3}), 2U);
}

}  // namespace
}  // namespace portolan::test
