#include <portolan/comm/transport/topology.hpp>

#include <sched.h>

namespace portolan::comm::transport {
namespace {

bool outnumber_cores(MPI_Comm machine) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);  // on failure no core counts, and waits yield
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, machine);
  return size_of(machine) > CPU_COUNT(&cores);
}

}  // namespace

Topology::Topology(MPI_Comm comm, int group) : node_{OwnedComm::split_by_node(comm)} {
  crowded_ = outnumber_cores(node_.get());
  if (!all_of(node_.get(), group == 0)) node_ = OwnedComm::split(node_.get(), group);

  const int me = rank_of(comm);
  int my_lowest = me;
  PORTOLAN_MPI(MPI_Bcast, &my_lowest, 1, MPI_INT, 0, node_.get());
  for (const int lowest : all_gather(comm, my_lowest)) {
    const int rank = static_cast<int>(seats_.size());
    const int node = lowest == rank ? nodes() : seats_[lowest].node;
    if (lowest == rank) members_.emplace_back();
    seats_.push_back({.node = node, .rank_in_node = static_cast<int>(members_[node].size())});
    members_[node].push_back(rank);
  }
  mine_ = seats_[me];
}

}  // namespace portolan::comm::transport
