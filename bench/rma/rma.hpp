#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_rma(Registry& registry);

}  // namespace portolan::bench
