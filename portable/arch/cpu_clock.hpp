#pragma once

namespace portolan::portable::arch {

/// The calling core's clock now, in Hz, from the time of a chain of one-cycle instructions.
/// Time-stamp counters tick at a fixed rate whatever the core does, so they cannot tell.
double measure_cpu_clock();

}  // namespace portolan::portable::arch
