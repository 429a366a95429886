#include <portolan/bench/chart/node_chart.hpp>

#include <algorithm>
#include <set>

#include <portolan/bench/results/caches.hpp>

namespace portolan::bench {
namespace {

using Results = std::vector<const Result*>;

std::int64_t bytes_of(const Result& result) {
  return field<std::int64_t>(result.params, "bytes").value_or(0);
}

double bandwidth_of(const Result* result) { return result->metric("bandwidth").value_or(0); }

/// The fastest time at each size on a random ring: the others measure prefetchers or small pages.
std::vector<LatencyPoint> latency_curve(const Results& results) {
  std::map<std::int64_t, LatencyPoint> fastest;
  for (const Result* result : results) {
    const auto latency = result->metric("latency");
    const std::int64_t bytes = bytes_of(*result);
    if (result->benchmark != "memory/latency" || !latency || bytes <= 0 ||
        field<std::int64_t>(result->params, "stride").value_or(0) != 0) {
      continue;
    }
    const LatencyPoint point{bytes, *latency, result->metric("cycles").value_or(0)};
    LatencyPoint& kept = fastest.try_emplace(bytes, point).first->second;
    if (point.nanoseconds < kept.nanoseconds) kept = point;
  }
  std::vector<LatencyPoint> curve;
  curve.reserve(fastest.size());
  for (const auto& [bytes, point] : fastest) curve.push_back(point);
  return curve;
}

/// The best read of a working set that is well past `nearer` bytes and fits in `capacity`.
std::optional<double> cache_roof(const Results& results, std::int64_t nearer,
                                 std::int64_t capacity) {
  // Part of a working set still hits the nearer level, so keep as far from it as there is room to.
  const std::int64_t clear = std::max(nearer + nearer / 2, std::min(capacity / 8, 64 * nearer));
  double best = 0;
  for (const Result* result : results) {
    const std::int64_t bytes = bytes_of(*result);
    if (result->benchmark == "memory/read" && bytes >= clear && bytes <= capacity) {
      best = std::max(best, bandwidth_of(result));
    }
  }
  return best > 0 ? std::optional{best} : std::nullopt;
}

void chart_caches(NodeChart& chart, const Machine& machine, const Results& results) {
  const auto curve = latency_curve(results);
  const auto plateaus = find_plateaus(curve);
  std::vector<Cache> caches = machine.device().caches;
  const bool stated = !caches.empty();
  for (const Plateau& plateau : plateaus) {
    if (stated || plateau.capacity == 0) break;
    caches.push_back({static_cast<int>(caches.size()) + 1, plateau.capacity, 1});
  }
  std::int64_t nearer_one = 0;
  std::int64_t nearer_all = 0;
  for (const Cache& cache : caches) {
    Level level{.name = "L" + std::to_string(cache.level),
                .stated_bytes = stated ? cache.bytes : 0,
                .bandwidth = cache_roof(results, nearer_all, joint_bytes(machine, cache))};
    const auto own = std::ranges::find_if(plateaus, [&](const Plateau& plateau) {
      return plateau.capacity > 0 && plateau.typical.bytes > nearer_one &&
             plateau.typical.bytes <= cache.bytes;
    });
    if (own != plateaus.end()) {
      level.found_bytes = own->capacity;
      level.latency = own->typical;
    }
    chart.caches.push_back(level);
    nearer_one = cache.bytes;
    nearer_all += joint_bytes(machine, cache);
  }
  if (!curve.empty() && curve.back().bytes / 2 >= nearer_one) chart.memory.latency = curve.back();
}

void chart_roofs(NodeChart& chart, const Machine& machine, const Results& results) {
  static const std::set<std::string, std::less<>> kernels{
      "memory/copy", "memory/scale", "memory/add", "memory/triad", "memory/dot", "memory/read"};
  std::int64_t cached = 0;
  for (const Cache& cache : machine.device().caches) cached += joint_bytes(machine, cache);
  const auto merit = [](const Result* r) { return std::pair{bytes_of(*r), bandwidth_of(r)}; };
  for (const Result* result : results) {
    if (kernels.contains(result->benchmark) && bytes_of(*result) / 2 >= cached) {
      const Result*& kept = chart.stream[result->benchmark.substr(result->benchmark.find('/') + 1)];
      if (kept == nullptr || merit(result) > merit(kept)) kept = result;
    } else if (result->benchmark == "compute/peak" && result->metric("rate")) {
      chart.peak[field<std::string>(result->params, "type").value_or("")] = result;
    }
  }
  for (const auto& [name, result] : chart.stream) {
    chart.memory.bandwidth = std::max(chart.memory.bandwidth.value_or(0), bandwidth_of(result));
  }
}

}  // namespace

std::vector<NodeChart> chart_nodes(const ResultFile& file) {
  std::vector<NodeChart> charts;
  std::map<std::string, Results> passed;
  for (const Result& result : file.results) {
    const bool charted =
        result.benchmark.starts_with("memory/") || result.benchmark == "compute/peak";
    if (!charted || result.status != Status::passed) continue;
    if (!passed.contains(result.node)) {
      charts.push_back({.node = result.node, .memory = {.name = "memory"}});
    }
    passed[result.node].push_back(&result);
  }
  for (NodeChart& chart : charts) {
    chart_caches(chart, file.machine, passed[chart.node]);
    chart_roofs(chart, file.machine, passed[chart.node]);
  }
  return charts;
}

}  // namespace portolan::bench
