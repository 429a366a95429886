#pragma once

#include <functional>

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::test {

/// Collective over MPI_COMM_WORLD. Runs a benchmark function on all ranks with a tiny budget,
/// and returns its verdict. Kokkos must be running.
bench::Result measure(const std::function<void(bench::State&)>& function,
                      bench::Fields params = {});

/// The same for every `--quick` point of the benchmarks that match `pattern`, with `axes` as `-a`
/// takes them. Benchmarks that need more ranks than there are give no result.
std::vector<bench::Result> measure_quickly(const bench::Registry& registry,
                                           const std::string& pattern,
                                           const std::vector<std::string>& axes = {});

}  // namespace portolan::test
