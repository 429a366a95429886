#pragma once

#include <span>
#include <string>

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

/// A heading and a row for each result: its axes, time, figures and verdict.
/// Axes that have one value throughout stand in the heading instead.
std::string result_table(const Benchmark& benchmark, std::span<const Result> results);

}  // namespace portolan::bench
