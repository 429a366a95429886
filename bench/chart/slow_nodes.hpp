#pragma once

#include <string>
#include <vector>

#include <portolan/bench/chart/node_chart.hpp>

namespace portolan::bench {

struct SlowNode {
  std::string node;
  std::string roof;  ///< where it falls furthest behind: "memory/triad", "compute/peak double"
  double share = 0;  ///< of the median node's rate
};

/// A node is slow if, even at the fast end of its confidence interval, it stays below this share
/// of the median node on one of the roofs.
inline constexpr double slow_share = 0.9;

/// Slowest first. Of two nodes, the faster counts as the median.
std::vector<SlowNode> find_slow_nodes(const std::vector<NodeChart>& charts);

}  // namespace portolan::bench
