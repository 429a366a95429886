#include <portolan/bench/cli/list.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <portolan/bench/cli/families.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/results/table.hpp>

namespace portolan::bench {
namespace {

std::string axis_lines(const Benchmark& benchmark) {
  Table table;
  for (const Axis& axis : benchmark.axes) {
    const std::string choices =
        axis.choices.empty() ? "" : fmt::format(": {}", fmt::join(axis.choices, ", "));
    table.add(
        {axis.name, fmt::format("{}{} (default {})", axis.help, choices, axis.default_text())});
  }
  return table.text("    ");
}

}  // namespace

ExitStatus list_command(const ListArguments& arguments) {
  const auto benchmarks = all_benchmarks().match(
      arguments.patterns.empty() ? std::vector<std::string>{"*"} : arguments.patterns);
  if (!is_first_process()) return ExitStatus::good;
  std::size_t width = 0;
  for (const Benchmark* benchmark : benchmarks) width = std::max(width, benchmark->name.size());
  for (const Benchmark* benchmark : benchmarks) {
    std::vector<std::string> axes;
    axes.reserve(benchmark->axes.size());
    for (const Axis& axis : benchmark->axes) axes.push_back(axis.name);
    fmt::print("{:<{}}  {}{}\n", benchmark->name, width, benchmark->summary,
               axes.empty() ? "" : fmt::format(" [{}]", fmt::join(axes, ", ")));
    if (arguments.axes) fmt::print("{}", axis_lines(*benchmark));
  }
  return ExitStatus::good;
}

}  // namespace portolan::bench
