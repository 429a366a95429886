#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_throughput(Registry& registry);
void add_instruction_latency(Registry& registry);

inline void add_compute(Registry& registry) {
  add_throughput(registry);
  add_instruction_latency(registry);
}

}  // namespace portolan::bench
