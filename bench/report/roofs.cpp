#include <portolan/bench/report/roofs.hpp>

#include <algorithm>

namespace portolan::bench::report {

NodeChart typical_node(const ResultFile& file) {
  auto charts = chart_nodes(file);
  if (charts.empty()) return {};
  std::ranges::stable_sort(charts, {}, [](const NodeChart& c) { return c.memory.bandwidth; });
  return std::move(charts[charts.size() / 2]);
}

std::optional<double> peak_rate(const NodeChart& chart, const std::string& type) {
  const auto found = chart.peak.find(type);
  const double rate = found == chart.peak.end() ? 0 : found->second->metric("rate").value_or(0);
  return rate > 0 ? std::optional{rate} : std::nullopt;
}

std::optional<double> share_of_roof(const NodeChart& chart, const Result& result) {
  if (const auto own = result.metric("share")) return *own / 100;
  const auto type = field<std::string>(result.params, "type").value_or("double");
  std::optional<double> share;
  for (const auto& [speed, roof] : {std::pair{result.metric("bandwidth"), chart.memory.bandwidth},
                                    std::pair{result.metric("rate"), peak_rate(chart, type)}}) {
    if (!speed) continue;
    if (!roof || *roof <= 0) return std::nullopt;
    share = std::max(share.value_or(0), *speed / *roof);
  }
  return share;
}

bool within_one_device(const Machine& machine, const Result& result) {
  if (!result.node.empty()) return true;
  const Binding* first = nullptr;
  return std::ranges::all_of(machine.bindings, [&](const Binding& binding) {
    if (binding.ranks != result.ranks) return true;
    if (first == nullptr) first = &binding;
    return binding.host == first->host && binding.gpu == first->gpu;
  });
}

}  // namespace portolan::bench::report
