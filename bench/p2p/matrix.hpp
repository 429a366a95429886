#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench::p2p {

/// `p2p/matrix`: the latency and bandwidth between every two ranks.
Benchmark matrix_benchmark();

}  // namespace portolan::bench::p2p
