#include <portolan/bench/chart/summary.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <portolan/bench/chart/node_chart.hpp>
#include <portolan/bench/chart/slow_nodes.hpp>
#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t most_failures_named = 8;

std::string heading(const Machine& machine) {
  const Processor& device = machine.device();
  const char* unit = machine.gpu ? "multiprocessor" : "core";
  return fmt::format("{}: {}, {} at {:.2f} GHz, {} back end\n", machine.host, device.name,
                     counted(device.cores, unit), device.clock_hz / 1e9, machine.backend);
}

struct Roof {
  std::string name;
  std::optional<double> peak;
};

/// A column for each roof that was measured, with its share of the nominal peak if there is one.
std::string roof_table(const std::string& title, const std::string& metric,
                       const std::map<std::string, const Result*>& results,
                       const std::vector<Roof>& roofs) {
  Row names{title};
  Row rates{"  measured"};
  Row shares{"  of nominal peak"};
  for (const auto& [name, peak] : roofs) {
    if (!results.contains(name)) continue;
    const double rate = results.at(name)->metric(metric).value_or(0);
    names.push_back(fmt::format("{:>7}", name));
    rates.push_back(readable_number(rate));
    shares.push_back(peak ? fmt::format("{:.1f}%", 100 * rate / *peak) : "");
  }
  if (names.size() == 1) return "";
  Table table{"lrrrrrr"};
  table.add(names);
  table.add(rates);
  if (roofs.front().peak) table.add(shares);
  return '\n' + table.text();
}

Row level_row(const Level& level) {
  const auto size = [](std::int64_t bytes) {
    return bytes > 0 ? readable_bytes(static_cast<double>(bytes)) : "-";
  };
  return {"  " + level.name,
          size(level.stated_bytes),
          size(level.found_bytes),
          level.latency ? fmt::format("{:.1f}", level.latency->nanoseconds) : "-",
          level.latency ? fmt::format("{:.1f}", level.latency->cycles) : "-",
          level.bandwidth ? readable_number(*level.bandwidth) : "-"};
}

std::string level_table(const NodeChart& chart) {
  Table table{"lrrrrr"};
  table.add({"Memory hierarchy  ", "stated", "found", "load ns", "cycles", "GB/s"});
  for (const Level& level : chart.caches) table.add(level_row(level));
  table.add(level_row(chart.memory));
  return '\n' + table.text();
}

/// Which line of the costs a result belongs on, and its entry there; or nothing.
std::optional<std::pair<std::string, std::string>> cost_entry(const Result& result) {
  const auto param = [&](const char* name) {
    return result.params.contains(name) ? to_string(result.params.find(name)->second) : "";
  };
  const auto entry = [&](const char* line, const std::string& what, const char* metric) {
    return std::pair{line, fmt::format("{} {:.3g}", what, result.metric(metric).value_or(0))};
  };
  const std::string& name = result.benchmark;
  if (param("type") != "double" && !param("type").empty()) return std::nullopt;
  if (name == "runtime/atomics") {
    return entry("Double atomics, Gop/s", param("counters") == "1" ? "one counter" : "spread",
                 "rate");
  }
  if (name == "compute/instruction_latency")
    return entry("Double latency, cycles", param("op"), "cycles");
  if (name == "memory/transfer" && param("bytes").ends_with('M')) {
    return entry(param("direction") == "to_host" ? "GPU to host, GB/s" : "Host to GPU, GB/s",
                 param("memory"), "bandwidth");
  }
  if (!name.starts_with("runtime/") || !result.seconds) return std::nullopt;
  return std::pair{"Kernel overheads", name.substr(name.find('/') + 1) + ' ' +
                                           readable_seconds(result.seconds->median)};
}

std::string cost_table(const ResultFile& file, const std::string& node) {
  std::map<std::string, Row> lines;
  for (const Result& result : file.results) {
    if (result.node != node || result.status != Status::passed) continue;
    if (const auto entry = cost_entry(result)) lines[entry->first].push_back(entry->second);
  }
  Table table;
  for (const auto& [title, items] : lines)
    table.add({title, fmt::format("{}", fmt::join(items, ", "))});
  return lines.empty() ? "" : '\n' + table.text();
}

std::string slow_node_text(const std::vector<NodeChart>& charts) {
  if (charts.size() < 2) return "";
  const auto slow = find_slow_nodes(charts);
  std::string text = fmt::format("\nThe figures above are for {}. Slow among the {} charted: {}\n",
                                 charts.front().node, charts.size(),
                                 slow.empty() ? "none" : std::to_string(slow.size()));
  for (const SlowNode& node : slow) {
    text += fmt::format("  {} reaches {:.0f}% of the median on {}\n", node.node, 100 * node.share,
                        node.roof);
  }
  return text;
}

}  // namespace

std::string summary_text(const ResultFile& file) {
  const auto charts = chart_nodes(file);
  if (charts.empty()) return heading(file.machine);
  const NodeChart& chart = charts.front();
  const Peaks& peaks = file.machine.device().peaks;
  std::vector<Roof> kernels;
  for (const char* name : {"copy", "scale", "add", "triad", "dot", "read"}) {
    kernels.push_back({name, peaks.bandwidth});
  }
  return heading(file.machine) +
         roof_table("Bandwidth, GB/s   ", "bandwidth", chart.stream, kernels) +
         roof_table("Arithmetic, Gop/s ", "rate", chart.peak,
                    {{"double", peaks.fp64}, {"float", peaks.fp32}, {"int32", {}}, {"int64", {}}}) +
         level_table(chart) + cost_table(file, chart.node) + slow_node_text(charts);
}

std::string verdict_text(const ResultFile& file) {
  const auto count = [&](Status status) {
    return std::ranges::count(file.results, status, &Result::status);
  };
  std::string text =
      fmt::format("Checks: {} passed, {} failed, {} skipped{}", count(Status::passed),
                  count(Status::failed), count(Status::skipped),
                  file.complete ? "" : "; the survey is incomplete, and --resume finishes it");
  std::size_t named = 0;
  for (const Result& result : file.results) {
    if (result.status != Status::failed || named++ >= most_failures_named) continue;
    text += fmt::format("\n  {}{}: {}", label(result.benchmark, result.params),
                        result.node.empty() ? "" : " on " + result.node, result.reason);
  }
  return text;
}

}  // namespace portolan::bench
