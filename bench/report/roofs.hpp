#pragma once
// A file's measured roofline.

#include <optional>

#include <portolan/bench/chart/node_chart.hpp>

namespace portolan::bench::report {

/// The chart of the node with the median memory bandwidth, which stands for them all. It is empty
/// if the file has no node benchmarks, and else points into `file`.
NodeChart typical_node(const ResultFile& file);

/// The measured peak rate for a type, such as "double".
std::optional<double> peak_rate(const NodeChart& chart, const std::string& type);

/// The result's speed over the most that the memory roof and its type's compute roof allow. Above
/// 1 for work in a cache or on matrix units. Nothing if a roof that it needs was not measured. A
/// result that measured the roofs at its own working set gives its own share.
std::optional<double> share_of_roof(const NodeChart& chart, const Result& result);

/// Whether the result is the work of one node or GPU, so that a node's roofs bound it.
bool within_one_device(const Machine& machine, const Result& result);

}  // namespace portolan::bench::report
