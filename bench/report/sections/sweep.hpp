#pragma once
// Plots of a figure against the size of the problem.

#include <portolan/bench/report/page/page.hpp>
#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/report/source.hpp>

namespace portolan::bench::report {

struct Sweep {
  Filter takes;
  const char* metric = time_metric;  ///< null for each result's headline
  std::string size_title;            ///< left empty, it is the axis's name
  std::size_t fewest_sizes = 2;      ///< a plot with fewer is left out
};

/// A plot for each benchmark and setting, with a curve for each method, kind of memory, file and
/// number of ranks. Where several nodes measured a point, it is the median node's.
std::vector<Plot> sweep_plots(Sources sources, const Sweep& sweep);

/// The group of a trace: its ranks, if not 0, after its file if there are several.
std::string group_name(Sources sources, const Source& source, int ranks);

/// The axis of sizes like this result's.
Axis size_axis(const Result& result, const std::string& title);

}  // namespace portolan::bench::report
