// The sections whose main figures are curves against size.

#include <algorithm>
#include <cmath>
#include <utility>

#include <portolan/bench/report/gain.hpp>
#include <portolan/bench/report/links.hpp>
#include <portolan/bench/report/roofs.hpp>
#include <portolan/bench/report/sections/listings.hpp>
#include <portolan/bench/report/sections/sections.hpp>
#include <portolan/bench/report/sections/sweep.hpp>
#include <portolan/bench/results/caches.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

constexpr const char* band_caption = "Bands are 95% intervals of the median.";

Filter named(std::string_view start) {
  return [start](const Result& result) { return result.benchmark.starts_with(start); };
}

/// Shades each cache level from the end of the last to `end_of(level, cache)`.
template <class End>
std::vector<Plot> with_levels(std::vector<Plot> plots, Sources sources, const End& end_of) {
  if (sources.size() > 1) return plots;
  const ResultFile& file = sources.front().file;
  const NodeChart chart = typical_node(file);
  const auto& caches = file.machine.device().caches;
  std::vector<Zone> zones;
  double from = 0;
  for (std::size_t i = 0; i < chart.caches.size(); ++i) {
    const auto to = static_cast<double>(i < caches.size() ? end_of(chart.caches[i], caches[i])
                                                          : chart.caches[i].found_bytes);
    if (to > from) zones.push_back({chart.caches[i].name, std::exchange(from, to), to});
  }
  if (!zones.empty()) zones.push_back({"memory", from});
  for (Plot& plot : plots) plot.zones = zones;
  return plots;
}

/// Adds the line on which a method is level with plain MPI.
void add_parity(Plot& plot) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Trace& trace : plot.traces) {
    least = std::min(least, trace.points.front().x);
    most = std::max(most, trace.points.back().x);
  }
  plot.traces.push_back(
      {"plain MPI", "", Trace::Mark::roof, {{least / 1.25, 1}, {most * 1.25, 1}}});
}

/// What a library user gains over plain MPI: a curve for each benchmark and setting, and with
/// several files a plot for each.
Figure gain_figure(Sources sources, std::string_view family, const std::string& size_title) {
  Figure figure{.title = "Gain over plain MPI",
                .caption = "The time of method=mpi over that of method=auto, in the same job."};
  auto& plots = figure.plots;
  for (const Source& source : sources) {
    auto all = contests(source.file, "mpi");
    std::erase_if(all, [&](const Contest& contest) {
      return !contest.benchmark.starts_with(family) || contest.method != "auto";
    });
    std::ranges::stable_partition(
        all, [](const Contest& c) { return c.benchmark.ends_with("/broadcast"); });
    all.resize(std::min(all.size(), most_series));
    VariedSettings varied;
    for (const Contest& contest : all) varied.add(contest.benchmark, contest.settings);
    for (const Contest& contest : all) {
      Trace trace{label(contest.benchmark.substr(family.size()),
                        varied.of(contest.benchmark, contest.settings)),
                  group_name(sources, source, contest.ranks)};
      for (const auto& [result, size, factor, low, high] : contest.gains) {
        if (size.value > 0)
          trace.points.push_back({size.value, factor, low, high, choice_of(*result)});
      }
      if (trace.points.empty()) continue;
      const std::string view = sources.size() > 1 ? trace.series : "";
      auto plot = std::ranges::find(plots, view, &Plot::label);
      if (plot == plots.end()) {
        plot = plots.insert(
            plot, {view, size_axis(*contest.gains.front().result, size_title), {"speed-up", "x"}});
      }
      plot->traces.push_back(std::move(trace));
    }
  }
  std::ranges::for_each(plots, add_parity);
  return figure;
}

Figure matrix_figure(Sources sources, const std::string& metric, std::string title) {
  Figure figure{.title = std::move(title)};
  for (const Source& source : sources) {
    for (const Result& result : source.file.results) {
      const Series* series = link_matrix(result, metric);
      if (series == nullptr) continue;
      Matrix matrix{{metric, series->unit}, result.ranks, series->values, metric == "bandwidth"};
      std::ranges::replace_if(matrix.values, [](double value) { return !(value > 0); }, NAN);
      if (std::ranges::none_of(matrix.values, [](double value) { return value > 0; })) continue;
      figure.plots.push_back(
          {.label = label(group_name(sources, source, result.ranks) + ',', result.params),
           .x = {"receiving rank", "", Axis::Scale::count},
           .y = {"sending rank", "", Axis::Scale::count},
           .matrix = std::move(matrix)});
    }
  }
  return figure;
}

}  // namespace

Section memory_section(Sources sources) {
  const auto one_thread = [](const Level& level, const Cache& cache) {
    return level.found_bytes > 0 ? level.found_bytes : cache.bytes;
  };
  const auto all_threads = [&](const Level&, const Cache& cache) {
    return joint_bytes(sources.front().file.machine, cache);
  };
  const auto latency = sweep_plots(sources, {named("memory/latency"), "latency", "working set"});
  const auto bandwidth = sweep_plots(sources, {named("memory/read"), "bandwidth", "working set"});
  return {.id = "memory",
          .title = "Memory",
          .figures = {{.title = "Latency",
                       .caption = std::string{"One thread's dependent loads. "} + band_caption,
                       .plots = with_levels(latency, sources, one_thread)},
                      {.title = "Bandwidth",
                       .caption = "All threads read one array.",
                       .plots = with_levels(bandwidth, sources, all_threads)}}};
}

Section halo_section(Sources sources) {
  const std::string size = "cells a rank";
  return {
      .id = "halo",
      .title = "Halo exchange",
      .figures = {{.title = "Time by method",
                   .caption = band_caption,
                   .plots = sweep_plots(sources, {named("halo/exchange"), time_metric, size, 1})},
                  gain_figure(sources, "halo/", size)}};
}

Section collectives_section(Sources sources) {
  const std::string size = "message size";
  return {.id = "collectives",
          .title = "Collectives",
          .figures = {{.title = "Time by method",
                       .caption = "Until the last rank has the data, which is new in each round.",
                       .plots = sweep_plots(sources, {named("collective/"), time_metric, size, 1})},
                      gain_figure(sources, "collective/", size)}};
}

Section one_sided_section(Sources sources) {
  auto plots = sweep_plots(sources, {named("rma/"), time_metric, "transfer size"});
  std::ranges::stable_partition(
      plots, [](const Plot& plot) { return plot.label.starts_with("rma/put_latency"); });
  return {.id = "one-sided",
          .title = "One-sided MPI",
          .figures = {{.title = "Time against size", .plots = std::move(plots)}},
          .listings = {result_listing(sources, "Measurements", named("rma/"))}};
}

Section links_section(Sources sources) {
  const Filter bursts = [](const Result& result) {
    return result.benchmark.starts_with("p2p/") && result.benchmark != "p2p/latency";
  };
  const std::string size = "message size";
  return {.id = "links",
          .title = "Links",
          .figures = {{.title = "Latency between two ranks",
                       .plots = sweep_plots(sources, {named("p2p/latency"), "latency", size})},
                      {.title = "Bandwidth between two ranks",
                       .plots = sweep_plots(sources, {bursts, "bandwidth", size})},
                      matrix_figure(sources, "latency", "Latency, rank by rank"),
                      matrix_figure(sources, "bandwidth", "Bandwidth, rank by rank")}};
}

Section results_section(Sources sources) {
  const Filter not_drawn_above = [](const Result& result) {
    return std::ranges::none_of(
        std::array{"memory/latency", "memory/read", "halo/exchange", "collective/", "rma/", "p2p/"},
        [&](const char* start) { return result.benchmark.starts_with(start); });
  };
  return {.id = "results",
          .title = "All results",
          .figures = {{.title = "Other sweeps",
                       .plots = sweep_plots(sources, {not_drawn_above, nullptr})}},
          .listings = {result_listing(sources, "Results", named(""))}};
}

}  // namespace portolan::bench::report
