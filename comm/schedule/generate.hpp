#pragma once
// The built-in algorithms.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::comm {

enum class Algorithm : std::uint8_t {
  flat,                ///< Each rank reads what it needs straight from where it starts.
  binomial_tree,       ///< One tree, of logarithmic depth.
  chain,               ///< One line of ranks, which the executor's slices turn into a pipeline.
  ring,                ///< A chain for each rank's share.
  recursive_doubling,  ///< Partners at distances 1, 2, 4...
  recursive_halving,   ///< Partners at distances ...4, 2, 1; for allreduce, then doubling.
  scatter_allgather    ///< Each rank fetches or reduces one share, and the others read it there.
};

std::string_view name_of(Algorithm algorithm);

/// The algorithms that exist for `collective`. Each takes any number of ranks.
std::span<const Algorithm> algorithms_for(Collective collective);

struct ScheduleRequest {
  Collective collective = Collective::broadcast;
  Algorithm algorithm = Algorithm::flat;
  int ranks = 1;
  int root = 0;
  /// Each rank's node, or empty. With several nodes the schedule has two levels: the algorithm
  /// runs between the nodes, and no chunk enters a node twice.
  std::vector<int> nodes;
  /// Where a broadcast, reduce or allreduce gives each rank a share of the data to look after: the
  /// most ranks that get one, or 0 for all.
  int shares = 0;
};

/// The shares that the library asks for when it runs an algorithm; 0 where they play no part.
/// Short data is shared out among fewer ranks, since each share costs every rank two waits.
int default_shares(Collective collective, Algorithm algorithm, int ranks, std::size_t block_bytes,
                   bool several_nodes);

/// Throws std::invalid_argument for an algorithm that the collective lacks, a root out of range,
/// or a schedule too large to write out.
Schedule generate(const ScheduleRequest& request);

}  // namespace portolan::comm
