#include <cmath>

#include <gtest/gtest.h>

#include <portolan/bench/model/fit.hpp>
#include <portolan/bench/model/scale_model.hpp>
#include <portolan/bench/model/tile_model.hpp>

namespace portolan::bench::model {
namespace {

using comm::Algorithm;
using comm::Collective;

TEST(Fit, FindsCostsFarFromItsGuessDespiteAnOutlier) {
  double fixed = 1;
  double slope = 1;
  double unused = 7;
  std::vector<double> measured;
  measured.reserve(12);
  for (int i = 0; i < 12; ++i) measured.push_back(300 + 0.5 * std::pow(2, i));
  measured[3] *= 10;
  const double error = fit({&fixed, &slope, &unused}, measured,
                           [&](std::size_t i) { return fixed + slope * std::pow(2, i); });
  EXPECT_NEAR(fixed, 300, 10);
  EXPECT_NEAR(slope, 0.5, 0.02);
  EXPECT_NEAR(unused, 7, 0.1);
  EXPECT_LT(error, 0.03);
}

TEST(TileModel, GivesTheTimesWorkedOutByHand) {
  const TileCosts costs{.load = 1, .compute = 3, .transfer = 10};
  // A tile of 100 loads in 2 (10 + 100) and computes in 300.
  EXPECT_EQ(tile_seconds(costs, {.bytes = 400}, {100, 1}), 4 * (220 + 300));
  EXPECT_EQ(tile_seconds(costs, {.bytes = 400}, {100, 2}), 220 + 4 * 300);
  EXPECT_EQ(tile_seconds(costs, {.bytes = 400, .inputs = 3}, {100, 2}), 4 * 330 + 300);
  EXPECT_EQ(tile_seconds(costs, {.bytes = 500, .workers = 2}, {100, 2}), 220 + 2 * 300 + 150);
  EXPECT_EQ(tile_seconds(costs, {.bytes = 50}, {100, 2}), 120 + 150);
}

TEST(TileModel, WeighsOverlapAgainstTheLargerTileThatOneBufferAllows) {
  const TileWorkload workload{.bytes = 1 << 20};
  const auto sizes = tile_sizes(workload, 4096, 256);
  EXPECT_EQ(sizes, (std::vector<std::int64_t>{256, 512, 1024, 2048}));
  const auto best = [&](const TileCosts& costs) { return best_plan(costs, workload, 4096, sizes); };
  EXPECT_EQ(best({.load = 1, .compute = 2, .transfer = 100}), (TilePlan{1024, 2}));
  EXPECT_EQ(best({.load = 1, .compute = 0.1, .transfer = 1000}), (TilePlan{2048, 1}));
  EXPECT_EQ(best({.load = 1, .compute = 100, .transfer = 1}), (TilePlan{256, 2}));
  EXPECT_THROW(best_plan({}, workload, 100, sizes), InputError);
}

double played(Collective collective, Algorithm algorithm, const std::vector<int>& nodes,
              const ScheduleCosts& costs, double bytes, double chunk) {
  const auto ranks = static_cast<int>(nodes.size());
  return ScheduleProfile{comm::generate({collective, algorithm, ranks, 0, nodes}), nodes,
                         Inputs::copied}
      .seconds(costs, bytes, chunk);
}

TEST(ScheduleCost, AgreesWithTheTextbookFormulas) {
  const std::vector<int> node(8);
  const ScheduleCosts hops{.near = {.latency = 1}, .far = {.latency = 100}};
  EXPECT_EQ(played(Collective::broadcast, Algorithm::flat, node, hops, 64, 64), 1);
  EXPECT_EQ(played(Collective::broadcast, Algorithm::binomial_tree, node, hops, 64, 64), 3);
  EXPECT_EQ(played(Collective::broadcast, Algorithm::chain, node, hops, 64, 64), 7);
  EXPECT_EQ(played(Collective::allreduce, Algorithm::ring, node, hops, 512, 64), 14);
  EXPECT_EQ(played(Collective::broadcast, Algorithm::flat, nodes_in_blocks(8, 4), hops, 64, 64),
            101);

  // Two ranks each take two chunks of 64 bytes from the other node, through one link.
  EXPECT_EQ(played(Collective::alltoall, Algorithm::flat, nodes_in_blocks(4, 2),
                   {.far = {.read = 1}}, 256, 64),
            4 * 64);

  const ScheduleCosts bytes{.near = {.read = 1}};
  EXPECT_EQ(played(Collective::broadcast, Algorithm::chain, node, bytes, 6400, 640),
            (6 + 10) * 640);
  EXPECT_EQ(played(Collective::allreduce, Algorithm::ring, node, bytes, 8192, 8192), 14 * 1024);
  EXPECT_EQ(played(Collective::allreduce, Algorithm::recursive_doubling, node, bytes, 640, 640),
            3 * 640);
}

TEST(CollectiveModel, LearnsAMachineAndChoosesWellAtOtherSizes) {
  CollectiveModel truth;
  truth.node = {.call = 1e-7, .copy = 4e-11};
  truth.links[Transport::shared] = {
      .latency = 9e-7, .overhead = 2e-8, .read = 3e-10, .write = 1e-10};
  const std::vector<int> node(8);
  std::vector<CollectiveRun> runs;
  for (const std::int64_t bytes : {8, 4096, 1 << 20}) {
    const CollectiveJob job{Collective::allreduce, bytes, node};
    for (const auto& [way, seconds] : truth.rank_ways(job)) runs.push_back({job, way, seconds});
  }
  CollectiveModel learnt;
  EXPECT_LT(learnt.fit_to(runs, {}).median_error, 0.02);
  for (const std::int64_t bytes : {128, 65536}) {
    const CollectiveJob job{Collective::allreduce, bytes, node};
    EXPECT_LT(truth.seconds(job, learnt.rank_ways(job).front().way),
              1.02 * truth.rank_ways(job).front().seconds);
  }
  EXPECT_EQ(truth.rank_ways({Collective::allreduce, 8, node}).front().way.algorithm,
            Algorithm::flat);
  EXPECT_NE(truth.rank_ways({Collective::allreduce, 1 << 20, node}).front().way.algorithm,
            Algorithm::flat);
  EXPECT_THROW(learnt.rank_ways({Collective::allreduce, 8, nodes_in_blocks(8, 4)}), InputError);
}

TEST(CollectiveModel, LeavesOutBroadcastsThatRunNoSchedule) {
  const auto runs_of = [](const std::string& transport, int ranks) {
    const Result result{.benchmark = "collective/broadcast",
                        .params = {{"bytes", std::int64_t{1} << 20}, {"stride", std::int64_t{1}}},
                        .status = Status::passed,
                        .ranks = ranks,
                        .seconds = {{.median = 1e-4}},
                        .details = {{"transport", transport},
                                    {"algorithm", std::string{"flat"}},
                                    {"shares", std::int64_t{0}},
                                    {"chunk_bytes", std::int64_t{4096}}}};
    return collective_runs({{.results = {result}}}).size();
  };
  EXPECT_EQ(runs_of("single_copy", 2), 0);
  EXPECT_EQ(runs_of("single_copy", 3), 1);
  EXPECT_EQ(runs_of("shared", 2), 1);
}

TEST(ScaleModel, SendsOnlyANodesOuterFacesOverTheNetwork) {
  EXPECT_EQ(rank_grid(16), (Extents{4, 2, 2}));
  EXPECT_EQ(rank_grid(100000), (Extents{50, 50, 40}));
  EXPECT_EQ(rank_grid(97), (Extents{97, 1, 1}));
  const StencilCosts costs{.cell = 2, .network = {.latency = 5, .per_byte = 1}};
  EXPECT_DOUBLE_EQ(costs.update({{10, 10, 10}, 64, 8}), 2000);
  EXPECT_EQ(costs.exchange({{10, 10, 10}, 8, 8}), 0);
  EXPECT_EQ(costs.exchange({{10, 10, 10}, 64, 8}), 5 + 6 * 20 * 20 * 8);
}

TEST(ScaleModel, TakesATreeForShortDataAndHalvingForLong) {
  CollectiveModel none;
  const auto between = [&](std::int64_t bytes) {
    return projected_seconds(none, {.latency = 1000, .per_byte = 1}, Collective::allreduce, bytes,
                             1024, 1);
  };
  EXPECT_EQ(between(8), 10 * 1008);
  EXPECT_EQ(between(1 << 20), 2 * (10 * 1000 + 1023 * 1024));
}

}  // namespace
}  // namespace portolan::bench::model
