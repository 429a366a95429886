#include <portolan/bench/report/links.hpp>

#include <algorithm>
#include <array>
#include <map>

#include <portolan/bench/results/statistics.hpp>

namespace portolan::bench::report {
namespace {

/// The links within nodes and those between nodes, with costs in place of factors.
std::array<std::vector<SlowLink>, 2> links_by_kind(const Machine& machine, const Result& result,
                                                   std::string_view metric) {
  std::array<std::vector<SlowLink>, 2> kinds;
  const Series* matrix = link_matrix(result, metric);
  if (matrix == nullptr) return kinds;
  const int ranks = result.ranks;
  std::vector<std::string_view> hosts(ranks);
  for (const Binding& binding : machine.bindings) {
    if (binding.ranks >= ranks && binding.rank < ranks) hosts[binding.rank] = binding.host;
  }
  auto value = matrix->values.begin();
  for (int from = 0; from < ranks; ++from) {
    for (int to = 0; to < ranks; ++to, ++value) {
      if (from == to || !(*value > 0)) continue;
      kinds.at(hosts[from] == hosts[to] ? 0 : 1)
          .push_back({from, to, metric == "latency" ? *value : 1 / *value, metric});
    }
  }
  return kinds;
}

}  // namespace

const Series* link_matrix(const Result& result, std::string_view name) {
  const auto found = result.series.find(name);
  const bool square = found != result.series.end() && result.ranks > 1 &&
                      std::ssize(found->second.values) == std::int64_t{result.ranks} * result.ranks;
  return square ? &found->second : nullptr;
}

std::vector<SlowLink> find_slow_links(const Machine& machine, const Result& result) {
  std::map<std::pair<int, int>, SlowLink> worst;
  for (const std::string_view metric : {"latency", "bandwidth"}) {
    for (const auto& links : links_by_kind(machine, result, metric)) {
      if (links.empty()) continue;
      std::vector<double> costs(links.size());
      std::ranges::transform(links, costs.begin(), &SlowLink::factor);
      const double usual = median(std::move(costs));
      for (SlowLink link : links) {
        link.factor /= usual;
        if (link.factor <= slow_link_factor) continue;
        SlowLink& kept = worst[std::minmax(link.from, link.to)];
        if (link.factor > kept.factor) kept = link;
      }
    }
  }
  std::vector<SlowLink> slow;
  slow.reserve(worst.size());
  for (const auto& [pair, link] : worst) slow.push_back(link);
  std::ranges::stable_sort(slow, std::greater{}, &SlowLink::factor);
  return slow;
}

}  // namespace portolan::bench::report
