#pragma once
// The window that a point's axes ask for, or a skip that says why there is none.

#include <portolan/bench/payload/region.hpp>
#include <portolan/comm/window/window.hpp>

namespace portolan::bench::rma {

/// The axes `window` and `hints`.
Axis window_axis();
Axis hints_axis();

/// Collective. A window of `region`'s size, over its memory if the flavour borrows.
/// Skips where such a window is impossible.
comm::WindowOptions window_options(State& state, const payload::Region& region);

/// Collective. Skips, with MPI's error and the known remedy, if MPI refuses.
comm::Window open_window(const State& state, const comm::WindowOptions& options);

/// The same for the options of `region`, which afterwards stands for the window's memory.
comm::Window open_window_over(const State& state, const comm::WindowOptions& options,
                              payload::Region& region);

}  // namespace portolan::bench::rma
