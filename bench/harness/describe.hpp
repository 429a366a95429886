#pragma once

#include <portolan/bench/harness/hardware.hpp>
#include <portolan/bench/results/machine.hpp>

namespace portolan::bench {

std::string host_name();

/// This node and this build, as a run on the CPUs `used` sees them, without the bindings.
/// Kokkos must be running.
Machine describe_machine(const Hardware& hardware, const CpuSet& used);

}  // namespace portolan::bench
