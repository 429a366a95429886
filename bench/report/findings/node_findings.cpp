#include <algorithm>

#include <fmt/core.h>

#include <portolan/bench/chart/slow_nodes.hpp>
#include <portolan/bench/report/findings/findings.hpp>
#include <portolan/bench/report/roofs.hpp>
#include <portolan/bench/report/settings.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

using Findings = std::vector<Finding>;

/// "88.1 GFlop/s", "33.2 TFlop/s".
std::string speed_text(double giga, std::string_view unit) {
  if (giga >= 999.5) return fmt::format("{:.3g} T{}/s", giga / 1000, unit);
  return fmt::format("{:.3g} G{}/s", giga, unit);
}

std::string of_nominal(double measured, std::optional<double> nominal) {
  if (!nominal || *nominal <= 0) return "";
  return fmt::format(", {:.1f}% of the nominal peak", 100 * measured / *nominal);
}

void add_bandwidth(Findings& findings, const NodeChart& chart, const Peaks& peaks) {
  if (!chart.memory.bandwidth) return;
  const double roof = *chart.memory.bandwidth;
  std::string text;
  double least = roof;
  for (const auto& [name, result] : chart.stream) {
    const double speed = result->metric("bandwidth").value_or(0);
    least = std::min(least, speed);
    if (speed == roof && !text.starts_with("The")) {
      text.insert(0, fmt::format("The {} kernel moves {}{}.", name, speed_text(roof, "B"),
                                 of_nominal(roof, peaks.bandwidth)));
    } else if (name == "triad") {
      text += fmt::format(" Triad moves {}{}.", speed_text(speed, "B"),
                          of_nominal(speed, peaks.bandwidth));
    }
  }
  if (chart.stream.size() > 2)
    text += fmt::format(" The slowest STREAM kernel moves {}.", speed_text(least, "B"));
  findings.push_back({"roofline", "Memory roof", speed_text(roof, "B"), text});
}

void add_compute(Findings& findings, const NodeChart& chart, const Peaks& peaks) {
  const auto fp64 = peak_rate(chart, "double");
  const auto fp32 = peak_rate(chart, "float");
  if (!fp64 && !fp32) return;
  std::string text;
  const auto add = [&](std::string_view name, double rate, std::optional<double> nominal) {
    text += fmt::format("{}{} reaches {}{}.", text.empty() ? "" : " ", name,
                        speed_text(rate, "Flop"), of_nominal(rate, nominal));
  };
  if (fp64) add("FP64", *fp64, peaks.fp64);
  if (fp32) add("FP32", *fp32, peaks.fp32);
  if (fp64 && chart.memory.bandwidth > 0) {
    text += fmt::format(" Below {:.2g} FP64 flops a byte, memory is the limit.",
                        *fp64 / chart.memory.bandwidth.value_or(1));
  }
  findings.push_back(
      {"roofline", "Compute roof", speed_text(fp64.value_or(fp32.value_or(0)), "Flop"), text});
}

void add_caches(Findings& findings, const NodeChart& chart) {
  std::vector<std::string> levels;
  std::string steps;
  const auto add = [&](const Level& level) {
    if (!level.latency) return;
    const double nanoseconds = level.latency->nanoseconds;
    const std::string size = readable_bytes(static_cast<double>(level.found_bytes));
    levels.push_back(fmt::format("{} from {}{}", readable_seconds(1e-9 * nanoseconds), level.name,
                                 level.found_bytes > 0 ? " (up to " + size + ")" : ""));
    steps += fmt::format("{}{:.{}f}", steps.empty() ? "" : " / ", nanoseconds,
                         nanoseconds < 9.95 ? 1 : 0);
  };
  std::ranges::for_each(chart.caches, add);
  add(chart.memory);
  if (levels.empty()) return;
  findings.push_back({"memory", "Cache levels", steps + " ns",
                      fmt::format("A load takes {}.", listed(levels, levels.size()))});
}

/// The library's kernels, each by its best implementation in double precision.
void add_kernels(Findings& findings, const ResultFile& file, const NodeChart& chart) {
  std::map<std::string, std::pair<double, double>> largest;  // its size and its share
  for (const Result& result : file.results) {
    if (!result.benchmark.starts_with("kernels/") || result.node != chart.node ||
        field<std::string>(result.params, "type").value_or("double") != "double") {
      continue;
    }
    if (const auto share = result.metric("share")) {
      auto& kept = largest[result.benchmark.substr(result.benchmark.find('/') + 1)];
      kept = std::max(kept, {size_of(result).value_or(Size{}).value, *share / 100});
    }
  }
  if (largest.empty()) return;
  std::vector<double> shares;
  std::vector<std::string> parts;
  for (const auto& [name, entry] : largest) {
    shares.push_back(entry.second);
    parts.push_back(fmt::format("{} {}", name, percent(entry.second)));
  }
  const auto [least, most] = std::ranges::minmax(shares);
  findings.push_back(
      {"roofline", "Library kernels", (least < most ? percent(least) + " to " : "") + percent(most),
       fmt::format("At their best they reach this much of the FP64 roofline: {}.{}",
                   listed(parts, 8),
                   most > 1.05 ? " Work in place or on matrix units can pass it." : "")});
}

void add_slow_nodes(Findings& findings, const std::vector<NodeChart>& charts) {
  if (charts.size() < 2) return;
  std::vector<std::string> names;
  for (const SlowNode& slow : find_slow_nodes(charts)) {
    names.push_back(fmt::format("{} ({} on {})", slow.node, percent(slow.share), slow.roof));
  }
  if (names.empty()) {
    findings.push_back({"results", "Nodes", "None slow",
                        fmt::format("None of the {} nodes is clearly below {} of the median node.",
                                    charts.size(), percent(slow_share))});
    return;
  }
  findings.push_back({"results", "Nodes", fmt::format("{} of {} slow", names.size(), charts.size()),
                      fmt::format("Behind the median node: {}.", listed(names, 4)),
                      Finding::Tone::warning});
}

}  // namespace

std::vector<Finding> node_findings(const ResultFile& file) {
  const NodeChart chart = typical_node(file);
  const Peaks& peaks = file.machine.device().peaks;
  Findings findings;
  add_bandwidth(findings, chart, peaks);
  add_compute(findings, chart, peaks);
  add_caches(findings, chart);
  add_kernels(findings, file, chart);
  add_slow_nodes(findings, chart_nodes(file));
  return findings;
}

}  // namespace portolan::bench::report
