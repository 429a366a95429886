#pragma once

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::transport {

/// Collective. Whether MPI's sends and receives really move device memory, found by trying them in
/// a way that cannot crash an MPI that does not. False in a build for CPUs.
bool probe_device_pointers(MPI_Comm comm);

}  // namespace portolan::comm::transport
