#include <portolan/bench/halo/benchmarks.hpp>

#include <gmock/gmock.h>

#include <portolan/bench/halo/halo.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

std::vector<Result> run(const std::string& name, const std::vector<std::string>& axes) {
  Registry registry;
  add_halo(registry);
  return test::measure_quickly(registry, name, axes);
}

void expect_all(Status status, const std::vector<Result>& results) {
  EXPECT_FALSE(results.empty());
  for (const Result& result : results) {
    EXPECT_EQ(result.status, status)
        << label(result.benchmark, result.params) << ": " << result.reason;
  }
}

TEST(HaloBenchmarks, LibraryAndBaselinePassOnEveryAxis) {
  expect_all(Status::passed, run("halo/exchange", {"cells=5x2x7", "width=2", "neighbours=all,faces",
                                                   "periodic=0,1", "direction=fill,sum"}));
  expect_all(Status::passed, run("halo/exchange", {"cells=9x40,6", "fields=3", "layout=left,right",
                                                   "type=float,struct"}));
  expect_all(Status::passed,
             run("halo/exchange", {"allocator=shared", "method=auto,single_copy,staged"}));
  expect_all(Status::passed, run("halo/stencil", {}));
}

TEST(HaloBenchmarks, WhatCannotRunIsSkipped) {
  expect_all(Status::skipped, run("halo/exchange", {"cells=4x1x4", "width=2"}));
  expect_all(Status::skipped, run("halo/exchange", {"cells=8192x8192x8192"}));
  expect_all(Status::skipped, run("halo/stencil", {"cells=8x8"}));
}

TEST(HaloBenchmarks, AMissingExchangeFails) {
  using halo::Sabotage;
  for (const char* direction : {"fill", "sum"}) {
    const Fields params =
        run("halo/exchange", {std::string{"direction="} + direction}).front().params;
    expect_all(Status::failed,
               {test::measure([](State& state) { halo::exchange(state, Sabotage::skip_exchange); },
                              params)});
  }
  for (const Result& result : run("halo/stencil", {"overlap=0"})) {
    expect_all(Status::failed,
               {test::measure([](State& state) { halo::stencil(state, Sabotage::skip_exchange); },
                              result.params)});
  }
}

}  // namespace
}  // namespace portolan::bench
