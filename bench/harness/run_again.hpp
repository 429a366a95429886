#pragma once

#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// Runs this program again with `arguments` and waits: as `ranks` ranks under the launcher of the
/// MPI that it was built with, or with `ranks` = 0 as a plain process. The caller must not have
/// started MPI. If it cannot start or ends in any way but an ExitStatus, says so and gives
/// `failed`.
/// A signal that asks this process to end is passed on, and takes effect once the child has ended.
ExitStatus run_again(int ranks, const std::vector<std::string>& arguments);

}  // namespace portolan::bench
