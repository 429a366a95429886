#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

/// Every benchmark, in the order that `list` and `survey` take them.
const Registry& all_benchmarks();

}  // namespace portolan::bench
