#pragma once
// The time of work that is staged through a fast buffer, tile by tile. See docs/predict.md.

#include <cstdint>
#include <span>
#include <vector>

#include <portolan/bench/model/evidence.hpp>

namespace portolan::bench::model {

/// Seconds, for one worker while all of them work.
struct TileCosts {
  double load = 0;      ///< for each byte of input
  double compute = 0;   ///< for each byte of output
  double step = 0;      ///< more for each byte of output and step of the workload
  double transfer = 0;  ///< for each input tile
  double handover = 0;  ///< for each output tile; unlike a transfer, no buffering hides it
};

struct TileWorkload {
  std::int64_t bytes = 0;  ///< of output
  int inputs = 2;          ///< input tiles for each output tile
  int steps = 0;
  int workers = 1;  ///< each has a buffer, and an equal part of the bytes

  auto operator<=>(const TileWorkload&) const = default;
};

struct TilePlan {
  std::int64_t tile = 0;
  int buffers = 1;

  /// The output goes straight to memory.
  [[nodiscard]] bool fits(const TileWorkload& workload, std::int64_t capacity) const {
    return tile <= capacity / workload.inputs / buffers;
  }
  auto operator<=>(const TilePlan&) const = default;
};

double tile_seconds(const TileCosts& costs, const TileWorkload& workload, const TilePlan& plan);

/// Powers of two from `least`, up to the largest that fits or the first that holds a worker's part.
std::vector<std::int64_t> tile_sizes(const TileWorkload& workload, std::int64_t capacity,
                                     std::int64_t least);

/// The fastest of the plans that fit. Throws InputError if none does.
TilePlan best_plan(const TileCosts& costs, const TileWorkload& workload, std::int64_t capacity,
                   std::span<const std::int64_t> sizes);

/// A result of `kernels/tiles`.
struct TileRun {
  explicit TileRun(const Observation& observation);

  TileWorkload workload;
  TilePlan plan;
  std::int64_t capacity;
  double seconds;
};

/// Throws InputError unless the runs differ enough to tell the costs apart.
TileCosts fit_tile_costs(std::span<const TileRun> runs, FitQuality& quality);

}  // namespace portolan::bench::model
