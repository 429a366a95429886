#pragma once

#include <functional>

#include <portolan/bench/harness/state.hpp>
#include <portolan/portable/chase.hpp>

namespace portolan::bench {

/// The links of `ring` that do not lead to the start of a line that holds the next position.
/// With none, positions go round modulo the number of lines, so the ring is one cycle through all.
std::size_t count_broken_links(const portable::Ring& ring);

using ChaseKernel =
    std::function<portable::ChaseOutcome(const portable::Ring&, const portable::Chase&)>;

void measure_latency(State& state, const ChaseKernel& kernel);

}  // namespace portolan::bench
