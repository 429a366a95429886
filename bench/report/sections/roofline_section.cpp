#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/report/roofs.hpp>
#include <portolan/bench/report/sections/sections.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// A file's roofs and the results that stand under them.
struct Roofline {
  const Source* source = nullptr;
  NodeChart chart;
  std::vector<Trace> kernels;  ///< by benchmark
};

Roofline roofline_of(const Source& source) {
  Roofline roofline{&source, typical_node(source.file)};
  for (const Result& result : source.file.results) {
    const auto rate = read(result, "rate");
    const double bandwidth = result.metric("bandwidth").value_or(0);
    const bool other_node =
        !result.node.empty() && !roofline.chart.node.empty() && result.node != roofline.chart.node;
    if (!rate || rate->value <= 0 || bandwidth <= 0 || other_node ||
        !within_one_device(source.file.machine, result)) {
      continue;
    }
    auto& kernels = roofline.kernels;
    auto trace = std::ranges::find(kernels, result.benchmark, &Trace::series);
    if (trace == kernels.end() && kernels.size() <= most_series) {
      const bool has_room = kernels.size() < most_series;
      trace =
          kernels.insert(trace, {has_room ? result.benchmark : "others", "", Trace::Mark::dots});
    } else if (trace == kernels.end()) {
      --trace;
    }
    std::string note = label(result.benchmark, result.params);
    if (const auto share = share_of_roof(roofline.chart, result)) {
      note += fmt::format("\n{} of what memory and arithmetic allow", percent(*share));
    }
    trace->points.push_back({rate->value / bandwidth, rate->value, rate->low, rate->high, note,
                             field<std::string>(result.params, "type") == "float" ? "FP32" : ""});
  }
  return roofline;
}

struct Roof {
  std::string name;
  double speed = 0;
};

/// Each slope rises to the highest ceiling, and each ceiling starts at the steepest slope.
void add_roofs(Plot& plot, const std::vector<Roof>& slopes, const std::vector<Roof>& ceilings,
               std::pair<double, double> range, const std::string& group) {
  const auto fastest = [](const std::vector<Roof>& roofs) {
    return roofs.empty() ? HUGE_VAL : std::ranges::max(roofs, {}, &Roof::speed).speed;
  };
  const auto add = [&](const Roof& roof, std::string_view unit, Point from, Point to) {
    plot.traces.push_back({fmt::format("{}: {} {}", roof.name, readable_number(roof.speed), unit),
                           group,
                           Trace::Mark::roof,
                           {std::move(from), std::move(to)}});
  };
  const auto [left, right] = range;
  for (const Roof& slope : slopes) {
    const double ridge = std::clamp(fastest(ceilings) / slope.speed, left, right);
    add(slope, "GB/s", {left, left * slope.speed}, {ridge, ridge * slope.speed});
  }
  for (const Roof& ceiling : ceilings) {
    const double ridge = std::clamp(ceiling.speed / fastest(slopes), left, right);
    add(ceiling, "GFlop/s", {ridge, ceiling.speed}, {right, ceiling.speed});
  }
}

enum class Detail { all_roofs, main_roofs };

void add_roofs(Plot& plot, const NodeChart& chart, Detail detail, std::pair<double, double> range,
               const std::string& group) {
  std::vector<Roof> slopes;
  std::vector<Roof> ceilings;
  const auto add = [](std::vector<Roof>& roofs, std::string name, std::optional<double> speed) {
    if (speed && *speed > 0) roofs.push_back({std::move(name), *speed});
  };
  add(slopes, "Memory", chart.memory.bandwidth);
  add(ceilings, "FP64", peak_rate(chart, "double"));
  if (!slopes.empty() && !ceilings.empty()) {
    const auto under_both = [&](double intensity) {
      return Point{intensity, std::min(intensity * slopes[0].speed, ceilings[0].speed)};
    };
    const double ridge = std::clamp(ceilings[0].speed / slopes[0].speed, range.first, range.second);
    plot.traces.push_back({"",
                           group,
                           Trace::Mark::envelope,
                           {under_both(range.first), under_both(ridge), under_both(range.second)}});
  }
  if (detail == Detail::all_roofs) {
    for (const Level& level : chart.caches) add(slopes, level.name, level.bandwidth);
    add(ceilings, "FP32", peak_rate(chart, "float"));
  }
  add_roofs(plot, slopes, ceilings, range, group);
}

/// Intensities that take in every kernel, with room for the names of the roofs.
std::pair<double, double> intensity_range(const std::vector<Roofline>& rooflines) {
  double least = 0.04;
  double most = 64;
  for (const Roofline& roofline : rooflines) {
    for (const Trace& trace : roofline.kernels) {
      for (const Point& point : trace.points) {
        least = std::min(least, point.x);
        most = std::max(most, point.x);
      }
    }
  }
  return {least / 3, most * 64};  // the roofs' labels stand at the right end
}

}  // namespace

Section roofline_section(Sources sources) {
  std::vector<Roofline> rooflines;
  for (const Source& source : sources) rooflines.push_back(roofline_of(source));
  const auto range = intensity_range(rooflines);
  const Plot blank{.x = {"arithmetic intensity", "flop/byte"}, .y = {"rate", "GFlop/s"}};

  std::vector<Plot> plots;
  Plot overlay = blank;
  overlay.label = "All machines";
  for (const auto& [source, chart, kernels] : rooflines) {
    Plot plot = blank;
    plot.label = source->name;
    plot.traces = kernels;
    add_roofs(plot, chart, Detail::all_roofs, range, "");
    if (plot.traces.empty()) continue;
    plots.push_back(std::move(plot));

    Trace all{.group = source->name, .mark = Trace::Mark::dots};
    for (const Trace& trace : kernels) {
      all.points.insert(all.points.end(), trace.points.begin(), trace.points.end());
    }
    overlay.traces.push_back(std::move(all));
    add_roofs(overlay, chart, Detail::main_roofs, range, source->name);
  }
  if (plots.size() > 1) plots.insert(plots.begin(), std::move(overlay));
  return {.id = "roofline",
          .title = "Roofline",
          .figures = {{.title = "Kernels under the measured roofs",
                       .caption = "A kernel under a sloping roof is bound by the bandwidth of that "
                                  "level, and one under a flat roof by arithmetic. Bytes are those "
                                  "that the kernel must move.",
                       .wide = true,
                       .plots = std::move(plots)}}};
}

}  // namespace portolan::bench::report
