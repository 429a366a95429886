#pragma once

#include <portolan/bench/harness/state.hpp>

namespace portolan::bench::halo {

inline constexpr int max_fields = 16;

/// Whether a benchmark leaves out one exchange, which lets tests see its check fail.
enum class Sabotage { none, skip_exchange };

void exchange(State& state, Sabotage sabotage = Sabotage::none);
void stencil(State& state, Sabotage sabotage = Sabotage::none);

}  // namespace portolan::bench::halo
