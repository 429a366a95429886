#pragma once

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

void add_stream(Registry& registry);
void add_latency(Registry& registry);
void add_transfer(Registry& registry);

inline void add_memory(Registry& registry) {
  add_stream(registry);
  add_latency(registry);
  add_transfer(registry);
}

}  // namespace portolan::bench
