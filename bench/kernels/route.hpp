#pragma once
// Whose code runs when Kokkos Kernels is called. This header needs no Kokkos.

#include <functional>

#include <portolan/bench/harness/state.hpp>
#include <portolan/bench/kernels/kokkos_kernels.hpp>

namespace portolan::bench::kernels {

/// Collective. Reads the axis `method`, and skips if this build lacks what it asks for.
Route asked_route(const State& state);

/// Collective. Makes `call` once to see whose code runs, and records that as the detail `library`.
/// Skips if it is not what `route` says. Else it times `call`, then calls `reset` and `call` once
/// more, whose outcome is the one to check.
void measure_route(State& state, Route route, const std::function<void()>& call,
                   const std::function<void()>& reset);

}  // namespace portolan::bench::kernels
