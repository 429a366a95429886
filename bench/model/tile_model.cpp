#include <portolan/bench/model/tile_model.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include <portolan/bench/model/fit.hpp>

namespace portolan::bench::model {

double tile_seconds(const TileCosts& costs, const TileWorkload& workload, const TilePlan& plan) {
  const double part = static_cast<double>(workload.bytes) / workload.workers;
  const double tile = std::min(static_cast<double>(plan.tile), part);
  const double tiles = std::ceil(part / tile);
  const double last = part - (tiles - 1) * tile;
  const auto load = [&](double bytes) {
    return workload.inputs * (costs.transfer + bytes * costs.load);
  };
  const auto compute = [&](double bytes) {
    return bytes * (costs.compute + workload.steps * costs.step);
  };
  const double handovers = tiles * costs.handover;
  if (plan.buffers == 1 || tiles == 1) {
    return handovers + (tiles - 1) * (load(tile) + compute(tile)) + load(last) + compute(last);
  }
  return handovers + load(tile) + (tiles - 2) * std::max(load(tile), compute(tile)) +
         std::max(load(last), compute(tile)) + compute(last);
}

std::vector<std::int64_t> tile_sizes(const TileWorkload& workload, std::int64_t capacity,
                                     std::int64_t least) {
  std::vector<std::int64_t> sizes;
  for (std::int64_t tile = least; TilePlan{tile}.fits(workload, capacity); tile *= 2) {
    sizes.push_back(tile);
    if (tile >= workload.bytes / workload.workers) break;
  }
  return sizes;
}

TilePlan best_plan(const TileCosts& costs, const TileWorkload& workload, std::int64_t capacity,
                   std::span<const std::int64_t> sizes) {
  std::optional<TilePlan> best;
  for (const int buffers : {1, 2}) {
    for (const std::int64_t tile : sizes) {
      const TilePlan plan{tile, buffers};
      if (!plan.fits(workload, capacity)) continue;
      if (!best || tile_seconds(costs, workload, plan) < tile_seconds(costs, workload, *best)) {
        best = plan;
      }
    }
  }
  if (!best) {
    throw InputError{"no tile size leaves room for {} input tiles in {} bytes", workload.inputs,
                     capacity};
  }
  return *best;
}

TileRun::TileRun(const Observation& observation)
    : workload{.bytes = observation.count("bytes"),
               .inputs = static_cast<int>(observation.count("inputs", 1, 1 << 30)),
               .steps = static_cast<int>(observation.count("steps", 0, 1 << 30)),
               .workers = static_cast<int>(observation.count("workers", 1, 1 << 30))},
      plan{observation.count("tile"), static_cast<int>(observation.count("buffers", 1, 2))},
      capacity{observation.count("capacity")},
      seconds{observation.seconds} {}

TileCosts fit_tile_costs(std::span<const TileRun> runs, FitQuality& quality) {
  std::vector<TileRun> fitting;
  std::vector<double> measured;
  std::set<std::int64_t> tiles;
  std::set<int> steps;
  for (const TileRun& run : runs) {
    if (!run.plan.fits(run.workload, run.capacity)) continue;
    fitting.push_back(run);
    measured.push_back(run.seconds);
    tiles.insert(run.plan.tile);
    steps.insert(run.workload.steps);
  }
  if (tiles.size() < 2 || steps.size() < 2) {
    throw InputError{
        "the costs need results of kernels/tiles at two tile sizes and two counts of steps; "
        "a survey has them"};
  }
  TileCosts costs{
      .load = 5e-11, .compute = 1e-11, .step = 2e-12, .transfer = 1e-7, .handover = 2e-8};
  quality = {measured.size(),
             fit({&costs.load, &costs.compute, &costs.step, &costs.transfer, &costs.handover},
                 measured, [&](std::size_t i) {
                   return tile_seconds(costs, fitting[i].workload, fitting[i].plan);
                 })};
  return costs;
}

}  // namespace portolan::bench::model
