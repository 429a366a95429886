#include <portolan/bench/report/csv.hpp>

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include <portolan/bench/report/portability.hpp>
#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

std::string cell(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view{"=+-@\t\r\n"}.find(text[first]) != std::string_view::npos;
  // Some locales split at semicolons or tabs, where a formula could then begin a cell.
  const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  const std::string safe = (formula ? "'" : "") + std::string{text};
  return quoted ? '"' + replace_all(safe, "\"", "\"\"") + '"' : safe;
}

std::string param_cells(const Fields& params, const std::set<std::string>& names) {
  std::string cells;
  for (const std::string& name : names) {
    cells += ',';
    const auto found = params.find(name);
    if (found == params.end()) continue;
    const auto* text = std::get_if<std::string>(&found->second);
    cells += text != nullptr ? cell(*text)
                             : std::visit([](const auto& held) { return fmt::format("{}", held); },
                                          found->second);
  }
  return cells;
}

std::vector<Reading> readings_of(const Result& result) {
  std::vector<Reading> readings;
  const auto add = [&](std::string_view metric) {
    if (const auto reading = read(result, metric)) readings.push_back(*reading);
  };
  add(time_metric);
  for (const auto& [name, metric] : result.metrics) add(name);
  return readings;
}

}  // namespace

std::string tidy_csv(Sources sources) {
  constexpr std::array<std::string_view, 15> fixed{
      "file",   "host",   "device", "backend", "date", "benchmark", "node",     "ranks",
      "status", "reason", "metric", "value",   "unit", "ci95_low",  "ci95_high"};
  std::set<std::string> params;
  for (const Source& source : sources) {
    for (const Result& result : source.file.results) {
      for (const auto& [name, value] : result.params) params.insert(name);
    }
  }
  std::string csv;
  for (const std::string_view name : fixed) csv.append(csv.empty() ? "" : ",").append(name);
  for (const std::string& name : params) {
    csv += ',' + cell(std::ranges::count(fixed, name) > 0 ? "param_" + name : name);
  }
  csv += '\n';

  for (const Source& source : sources) {
    const Machine& machine = source.file.machine;
    const std::string origin =
        fmt::format("{},{},{},{},{}", cell(source.path.string()), cell(machine.host),
                    cell(machine.device().name), cell(machine.backend), cell(machine.date));
    for (const Result& result : source.file.results) {
      const std::string start =
          fmt::format("{},{},{},{},{},{},", origin, cell(result.benchmark), cell(result.node),
                      result.ranks, to_string(result.status), cell(result.reason));
      const std::string end = param_cells(result.params, params) + '\n';
      const auto readings = readings_of(result);
      if (readings.empty()) csv.append(start).append(",,,,").append(end);
      for (const auto& [metric, unit, value, low, high] : readings) {
        const std::string interval = low < high ? fmt::format("{},{}", low, high) : ",";
        csv +=
            fmt::format("{}{},{},{},{}{}", start, cell(metric), value, cell(unit), interval, end);
      }
    }
  }
  return csv;
}

std::string p3_csv(Sources sources) {
  const Portability study = portability_of(sources);
  std::string csv = "problem,platform,application,fom\n";
  for (const Implementation& code : study.implementations) {
    for (std::size_t i = 0; i < study.platforms.size(); ++i) {
      const double speed = code.runs[i].speed;
      csv += fmt::format("{},{},{},{}\n", cell(code.problem), cell(study.platforms[i]),
                         cell(code.application), speed > 0 ? fmt::format("{}", 1 / speed) : "");
    }
  }
  return csv;
}

}  // namespace portolan::bench::report
