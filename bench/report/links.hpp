#pragma once
// The rank-by-rank matrices of p2p/matrix.

#include <string>
#include <string_view>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

/// The result's series of that name if it holds a figure for each two ranks; else null.
const Series* link_matrix(const Result& result, std::string_view name);

struct SlowLink {
  int from = 0;
  int to = 0;
  double factor = 0;  ///< how many times worse than the median link of its kind
  std::string_view metric;
};

/// Links more than this many times worse than the median are slow. Links within a node and links
/// between nodes each have their own median.
inline constexpr double slow_link_factor = 2;

/// Slowest first, and each pair of ranks once.
std::vector<SlowLink> find_slow_links(const Machine& machine, const Result& result);

}  // namespace portolan::bench::report
