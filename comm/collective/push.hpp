#pragma once
// A plan's device broadcast on one node, in a single copy: the root maps the other ranks' outputs
// by IPC and writes them itself. No other rank runs a kernel, so ranks that share a GPU wait for no
// time slice. One-shot calls cannot do this, as a mapping is slow to make and must not outlive the
// View.

#include <portolan/comm/collective/operation.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::collective {

/// Whether it could serve a plan with these arguments, on ranks that all share a node.
bool may_push(const Call& call, const CollectiveOptions& options);

/// Collective over `node`, which has all ranks. Turns a flat broadcast between device rings into a
/// push, unless some rank's output is strided or cannot be mapped. All ranks fare alike.
bool try_push(MPI_Comm node, Operation& operation);

}  // namespace portolan::comm::collective
