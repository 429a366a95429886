#pragma once

#include <cstddef>
#include <functional>

#include <portolan/bench/harness/state.hpp>

namespace portolan::bench {

/// Starts a copy between host and device memory.
using Copy = std::function<void(void* to, const void* from, std::size_t bytes)>;

/// Without a GPU both sides are host memory, so that tests can run it anywhere.
void measure_transfer(State& state, const Copy& copy);

}  // namespace portolan::bench
