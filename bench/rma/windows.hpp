#pragma once
// The window that a point's axes ask for, or a skip that says why there is none.

#include <portolan/bench/rma/axes.hpp>
#include <portolan/comm/window/window.hpp>

namespace portolan::bench::rma {

namespace axes {
extern const Axis window;
extern const Axis hints;
}  // namespace axes

/// Collective. A window of `region`'s size, over its memory if the flavour borrows.
/// Skips where such a window is impossible.
comm::WindowOptions window_options(State& state, const payload::Region& region);

/// Collective. Skips, with MPI's error and the known remedy, if MPI refuses. The `region` that the
/// options are for afterwards stands for the window's memory.
comm::Window open_window(const State& state, const comm::WindowOptions& options,
                         payload::Region* region = nullptr);

}  // namespace portolan::bench::rma
