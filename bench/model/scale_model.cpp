#include <portolan/bench/model/scale_model.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include <portolan/bench/model/fit.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench::model {
namespace {

constexpr double cell_bytes = 8;

double volume(const Extents& extents) { return extents[0] * extents[1] * extents[2]; }

double fields_bytes(const StencilJob& job) { return 2 * cell_bytes * volume(job.cells); }

/// Between nodes, each of which speaks for all its ranks.
double between_nodes(const Network& network, comm::Collective collective, double bytes,
                     double nodes, double ranks_per_node) {
  const double hops = std::ceil(std::log2(nodes));
  const double whole = bytes * network.per_byte;
  const double tree = hops * (network.latency + whole);
  const double halving = hops * network.latency + whole * (nodes - 1) / nodes;
  switch (collective) {
    case comm::Collective::allgather:
    case comm::Collective::reduce_scatter:
      return halving;
    case comm::Collective::alltoall:
      return std::min(hops * (network.latency + whole * ranks_per_node / 2),
                      (nodes - 1) * (network.latency + whole * ranks_per_node / nodes));
    default:
      return std::min(tree, 2 * halving);
  }
}

}  // namespace

Extents rank_grid(int ranks) {
  std::vector<int> primes;
  for (int factor = 2; ranks > 1; ++factor) {
    if (factor > ranks / factor) factor = ranks;
    for (; ranks % factor == 0; ranks /= factor) primes.insert(primes.begin(), factor);
  }
  Extents grid{1, 1, 1};
  for (const int prime : primes) *std::ranges::min_element(grid) *= prime;
  std::ranges::sort(grid, std::greater{});
  return grid;
}

double StencilCosts::update(const StencilJob& job) const {
  const double cells = volume(job.cells);
  const double neighbours = std::min(job.ranks, job.ranks_per_node);
  const double core = cell + shared_cell * missed(fields_bytes(job), caches.own_bytes);
  const double memory =
      memory_cell * neighbours * missed(neighbours * fields_bytes(job), caches.node_bytes);
  // The slower of the core and the node's memory sets the pace, with a soft knee between them.
  const double pace = std::hypot(core, memory);
  return launch + row * cells / job.cells[2] + cells * pace;
}

double StencilCosts::exchange(const StencilJob& job) const {
  const int on_node = std::min(job.ranks, job.ranks_per_node);
  const Extents grid = rank_grid(job.ranks);
  const Extents block = rank_grid(on_node);
  const double cells = volume(job.cells);
  double seconds = skew * std::log2(on_node) * update(job);
  double leaving = 0;
  for (std::size_t d = 0; d < 3; ++d) {
    const double bytes = 2 * cell_bytes * cells / job.cells.at(d);
    seconds += bytes * (own_byte +
                        (d == 2 ? strided_byte * missed(fields_bytes(job), caches.own_bytes) : 0));
    if (grid.at(d) > 1) seconds += 2 * latency + bytes * per_byte;
    if (grid.at(d) > block.at(d)) leaving += bytes * on_node / block.at(d);
  }
  return seconds + (job.ranks > on_node ? network.latency + leaving * network.per_byte : 0);
}

std::vector<StencilRun> stencil_runs(const std::vector<ResultFile>& files, int points) {
  std::vector<StencilRun> runs;
  for (const Observation& seen : observations(files, "halo/stencil")) {
    const auto cells = parse_extents(seen.get<std::string>("cells"));
    const double update = 1e-6 * seen.result->metric("compute_time").value_or(0);
    if (seen.get<std::string>("points") != std::to_string(points) || seen.get<bool>("overlap") ||
        seen.get<std::string>("method") != "auto" || cells.size() != 3 || update <= 0) {
      continue;
    }
    StencilJob job{.ranks = seen.result->ranks,
                   .ranks_per_node = static_cast<int>(std::ranges::count(seen.nodes(), 0))};
    std::ranges::transform(cells, job.cells.begin(),
                           [](auto each) { return static_cast<double>(each); });
    job.ranks_per_node = std::max(job.ranks_per_node, 1);
    runs.push_back({job, update, seen.seconds});
  }
  return runs;
}

StencilCosts fit_stencil_costs(std::span<const StencilRun> runs, const Caches& caches,
                               FitQuality& quality) {
  StencilCosts costs{.launch = 1e-6,
                     .row = 5e-9,
                     .cell = 5e-10,
                     .shared_cell = 5e-10,
                     .memory_cell = 2e-10,
                     .caches = caches,
                     .latency = 2e-7,
                     .per_byte = 1e-10,
                     .own_byte = 5e-11,
                     .strided_byte = 5e-10,
                     .skew = 0.01};
  std::vector<double> updates;
  std::vector<double> steps;
  for (const StencilRun& run : runs) {
    updates.push_back(run.update);
    steps.push_back(run.seconds);
  }
  fit({&costs.launch, &costs.row, &costs.cell, &costs.shared_cell, &costs.memory_cell}, updates,
      [&](std::size_t i) { return costs.update(runs[i].job); });
  quality = {
      runs.size(),
      fit({&costs.latency, &costs.per_byte, &costs.own_byte, &costs.strided_byte, &costs.skew,
           &costs.network.latency, &costs.network.per_byte},
          steps, [&](std::size_t i) { return runs[i].update + costs.exchange(runs[i].job); })};
  return costs;
}

double projected_seconds(CollectiveModel& model, const Network& network,
                         comm::Collective collective, std::int64_t bytes, int ranks,
                         int ranks_per_node) {
  const int on_node = std::min(ranks, ranks_per_node);
  const double within =
      on_node > 1 ? model.rank_ways({collective, bytes, std::vector<int>(on_node)}).front().seconds
                  : 0;
  const double nodes = std::ceil(1.0 * ranks / on_node);
  return within +
         (nodes > 1 ? between_nodes(network, collective, static_cast<double>(bytes), nodes, on_node)
                    : 0);
}

}  // namespace portolan::bench::model
