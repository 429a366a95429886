#include <portolan/bench/cli/result_table.hpp>

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

struct Column {
  std::string title;
  std::function<std::string(const Result&)> cell;
};

std::vector<Column> figure_columns(std::span<const Result> results) {
  std::vector<Column> columns{
      {"time",
       [](const Result& r) { return r.seconds ? readable_seconds(r.seconds->median) : "-"; }},
      {"+/-", [](const Result& r) {
         return r.seconds ? fmt::format("{:.1f}%", 100 * r.seconds->uncertainty()) : "-";
       }}};
  std::map<std::string, std::map<std::string, int>> units;
  for (const Result& result : results) {
    for (const auto& [name, metric] : result.metrics) ++units[name][metric.unit];
  }
  for (const auto& [name, seen] : units) {
    const bool mixed = seen.size() > 1;
    const std::string& unit = seen.begin()->first;
    const bool bare = mixed || unit == name || unit.empty();
    columns.push_back({bare ? name : fmt::format("{} {}", name, unit),
                       [key = name, mixed](const Result& r) -> std::string {
                         const auto found = r.metrics.find(key);
                         if (found == r.metrics.end()) return "-";
                         const Metric& metric = found->second;
                         return readable_number(metric.value) + (mixed ? " " + metric.unit : "");
                       }});
  }
  return columns;
}

}  // namespace

std::string result_table(const Benchmark& benchmark, std::span<const Result> results) {
  std::vector<Column> columns;
  std::string heading = benchmark.name;
  const auto varies = [&](const Column& column) {
    return std::ranges::any_of(
        results, [&](const Result& r) { return column.cell(r) != column.cell(results.front()); });
  };
  const auto add_key = [&](const Column& column) {
    if (varies(column)) {
      columns.push_back(column);
    } else {
      heading += fmt::format(" {}={}", column.title, column.cell(results.front()));
    }
  };
  for (const Axis& axis : benchmark.axes) {
    add_key({axis.name, [&](const Result& r) { return to_string(r.params.at(axis.name)); }});
  }
  if (benchmark.scope == Scope::job) {
    add_key({"ranks", [](const Result& r) { return std::to_string(r.ranks); }});
  } else if (const Column node{"node", &Result::node}; varies(node)) {
    columns.push_back(node);
  }
  std::ranges::move(figure_columns(results), std::back_inserter(columns));

  Table table{std::string(columns.size(), 'r')};
  columns.push_back({"check", [](const Result& r) {
                       return fmt::format("{}{}{}", to_string(r.status),
                                          r.reason.empty() ? "" : ": ", r.reason);
                     }});
  const auto add_row = [&](const auto& text_of) {
    std::vector<std::string> row;
    std::ranges::transform(columns, std::back_inserter(row), text_of);
    table.add(std::move(row));
  };
  add_row(&Column::title);
  for (const Result& result : results) {
    add_row([&](const Column& column) { return column.cell(result); });
  }
  return heading + '\n' + table.text("  ");
}

}  // namespace portolan::bench
