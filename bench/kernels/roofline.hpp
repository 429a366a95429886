#pragma once

#include <portolan/bench/harness/element_type.hpp>

namespace portolan::bench::kernels {

/// One rank's work in one call. `bytes` counts each operand once for reading and once for writing.
struct Work {
  double bytes = 0;
  double flops = 0;
  double footprint = 0;  ///< the size of the operands
};

/// Collective, after measuring and once the operands are freed. Counts the work, and gives the
/// result its `intensity`, the rate `attainable` under the roofs, and its `share` of that.
///
/// The roofs are measured here by the same ranks, once in a run: `compute/peak` for the result's
/// type, and the better of `memory/read` and `memory/triad` on a working set like the kernel's.
void place_on_roofline(State& state, const Work& work);

/// Collective. `measure(T{})` measures a kernel for the axis `type` and returns its Work.
template <class Measure>
void measure_on_roofline(State& state, const Measure& measure) {
  place_on_roofline(state, with_float_type(state.get<std::string>("type"), measure));
}

}  // namespace portolan::bench::kernels
