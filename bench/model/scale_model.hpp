#pragma once
// A stencil step and a collective at any number of ranks. See docs/predict.md.

#include <array>
#include <span>

#include <portolan/bench/model/collective_model.hpp>

namespace portolan::bench::model {

using Extents = std::array<double, 3>;

/// Seconds, and seconds for each byte. A node's ranks share its bandwidth.
struct Network {
  double latency = 1.5e-6;
  double per_byte = 1e-9 / 25;
};

/// Ranks along each dimension, as near to a cube as their prime factors allow. The largest first.
Extents rank_grid(int ranks);

struct StencilJob {
  Extents cells;  ///< of one rank
  int ranks;
  int ranks_per_node;
};

/// Seconds.
struct StencilCosts {
  double launch = 0;
  double row = 0;          ///< for each row of cells
  double cell = 0;         ///< while the fields are in the rank's own cache
  double shared_cell = 0;  ///< more once they outgrow it
  double memory_cell = 0;  ///< of the node's memory, once all ranks' outgrow its cache
  Caches caches;

  double latency = 0;       ///< for each face that goes to another rank of the node
  double per_byte = 0;      ///< of such a face
  double own_byte = 0;      ///< of any face, to copy it
  double strided_byte = 0;  ///< more for the faces across rows, once those miss the rank's cache
  double skew = 0;  ///< the part of the update that ranks wait for each other, for each doubling
  Network network;

  [[nodiscard]] double update(const StencilJob& job) const;
  [[nodiscard]] double exchange(const StencilJob& job) const;
};

/// A result of `halo/stencil` by the library's own choice of method, without overlap.
struct StencilRun {
  StencilJob job;
  double update;
  double seconds;
};

std::vector<StencilRun> stencil_runs(const std::vector<ResultFile>& files, int points);

StencilCosts fit_stencil_costs(std::span<const StencilRun> runs, const Caches& caches,
                               FitQuality& quality);

/// The best schedule within a node, and the better of a tree and a pipeline between nodes.
double projected_seconds(CollectiveModel& model, const Network& network,
                         comm::Collective collective, std::int64_t bytes, int ranks,
                         int ranks_per_node);

}  // namespace portolan::bench::model
