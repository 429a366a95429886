#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_kernels(Registry& registry);

}  // namespace portolan::bench
