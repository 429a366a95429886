#include <portolan/bench/report/sections/sweep.hpp>

#include <algorithm>
#include <map>
#include <tuple>

#include <portolan/bench/report/gain.hpp>
#include <portolan/bench/report/settings.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// The order of curves, and so their colours: the library, its baseline, then the rest by name.
struct CurveKey {
  int precedence = 0;
  std::string series;
  const Source* source = nullptr;
  int ranks = 0;

  auto operator<=>(const CurveKey&) const = default;
};

struct Draft {
  const Result* first = nullptr;
  Reading reading;  ///< of the first
  Fields settings;
  std::map<CurveKey, std::map<double, std::vector<Point>>> curves;
};

CurveKey curve_of(const Source& source, const Result& result) {
  const std::string method = field<std::string>(result.params, "method").value_or("");
  const std::string memory = field<std::string>(result.params, "memory").value_or("");
  const std::string series = method.empty()                       ? memory
                             : memory.empty() || memory == "host" ? method
                                                                  : method + ", " + memory;
  const int precedence = series == "auto" ? 0 : series == "mpi" ? 1 : 2;
  return {precedence, series, &source, result.node.empty() ? result.ranks : 0};
}

Plot finish(Draft& draft, std::string name, Sources sources, const Sweep& sweep) {
  std::string quantity{draft.reading.metric == time_metric ? "time" : draft.reading.metric};
  Plot plot{.label = std::move(name),
            .x = size_axis(*draft.first, sweep.size_title),
            .y = {quantity, std::string{draft.reading.unit}}};
  for (auto& [key, sizes] : draft.curves) {
    Trace trace{key.series, group_name(sources, *key.source, key.ranks)};
    for (auto& [size, nodes] : sizes) {
      std::ranges::sort(nodes, {}, &Point::y);
      trace.points.push_back(std::move(nodes[nodes.size() / 2]));
    }
    plot.traces.push_back(std::move(trace));
  }
  return plot;
}

}  // namespace

std::string group_name(Sources sources, const Source& source, int ranks) {
  const std::string file = sources.size() > 1 ? source.name : "";
  return ranks == 0 ? file : file + (file.empty() ? "" : ", ") + counted(ranks, "rank");
}

Axis size_axis(const Result& result, const std::string& title) {
  const std::string axis{size_of(result).value_or(Size{}).axis};
  const std::string unit = axis == "bytes" ? "B" : axis == "cells" ? "cells" : "";
  return {title.empty() ? axis : title, unit, Axis::Scale::log2};
}

std::vector<Plot> sweep_plots(Sources sources, const Sweep& sweep) {
  std::vector<Draft> drafts;
  std::map<std::tuple<std::string_view, std::string_view, Fields>, std::size_t> index;
  VariedSettings varied;
  for (const Source& source : sources) {
    for (const Result& result : source.file.results) {
      if (!sweep.takes(result)) continue;
      const auto size = size_of(result);
      const auto reading = sweep.metric != nullptr ? read(result, sweep.metric) : headline(result);
      // Log axes have no place for zero.
      if (!size || !reading || size->value <= 0 || reading->value <= 0) continue;
      const Fields settings = params_without_size(result, {"method", "memory"});
      const auto [found, is_new] =
          index.try_emplace({result.benchmark, reading->unit, settings}, drafts.size());
      if (is_new) {
        drafts.push_back({&result, *reading, settings});
        varied.add(result.benchmark, settings);
      }
      drafts[found->second].curves[curve_of(source, result)][size->value].push_back(
          {size->value, reading->value, reading->low > 0 ? reading->low : reading->value,
           reading->high, choice_of(result)});
    }
  }
  std::vector<Plot> plots;
  for (Draft& draft : drafts) {
    const bool swept = std::ranges::any_of(
        draft.curves, [&](const auto& curve) { return curve.second.size() >= sweep.fewest_sizes; });
    if (!swept) continue;
    const std::string& benchmark = draft.first->benchmark;
    plots.push_back(
        finish(draft, label(benchmark, varied.of(benchmark, draft.settings)), sources, sweep));
  }
  return plots;
}

}  // namespace portolan::bench::report
