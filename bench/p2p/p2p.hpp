#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_p2p(Registry& registry);

}  // namespace portolan::bench
