#pragma once
// A node's roofs and memory hierarchy, from its results.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/chart/plateaus.hpp>
#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// A cache level, or memory. What was not measured or not found is empty.
struct Level {
  std::string name;               ///< "L1", "L2", ... or "memory"
  std::int64_t stated_bytes = 0;  ///< of one instance, as the system says; 0 if it does not
  std::int64_t found_bytes = 0;   ///< what one thread can use, by the latency curve; 0 if unknown
  std::optional<LatencyPoint> latency;
  std::optional<double> bandwidth;  ///< the level's roof in GB/s, with all threads
};

struct NodeChart {
  std::string node;
  std::vector<Level> caches;  ///< nearest first
  Level memory;               ///< its roof is the best of `stream`
  /// By kernel, such as "triad": the result on the largest arrays, if they are past the caches.
  std::map<std::string, const Result*> stream;
  std::map<std::string, const Result*> peak;  ///< by type
};

/// A chart for each node or GPU, in the file's order. They point into `file`.
std::vector<NodeChart> chart_nodes(const ResultFile& file);

}  // namespace portolan::bench
