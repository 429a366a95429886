#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_collective(Registry& registry);

}  // namespace portolan::bench
