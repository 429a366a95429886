#pragma once
// How this process was started, as far as that can be known before MPI_Init.

#include <string>

namespace portolan::bench {

/// The path of this program's file.
std::string this_program();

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

}  // namespace portolan::bench
