#pragma once
// How this process was started, as far as that can be known before MPI_Init.

#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// Whether mpirun, mpiexec or srun started this process.
bool under_launcher();

/// Whether this process is the one that prints: rank 0, or the only one.
bool is_first_process();

/// This rank's number on its node, or 0 if no launcher says.
int rank_on_node();

/// Open MPI binds each rank to one core or one socket unless told otherwise, which would squeeze a
/// rank's threads together. Where it did so unasked, this takes all of mpirun's own CPUs and starts
/// the program again, since the OpenMP runtime sizes its waiting policy when it loads. Otherwise it
/// returns. Call it first in `main`.
void undo_default_binding(char** argv);

/// Runs this program again with `arguments` and waits: as `ranks` ranks under the launcher of the
/// MPI that it was built with, or with `ranks` = 0 as a plain process. The caller must not have
/// started MPI. Throws std::runtime_error if it cannot start or ends in any way but an ExitStatus.
ExitStatus run_again(int ranks, const std::vector<std::string>& arguments);

}  // namespace portolan::bench
