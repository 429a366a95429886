#pragma once
// The time of any schedule, from playing its steps with a cost for each. See docs/predict.md.

#include <cstdint>
#include <span>
#include <vector>

#include <portolan/bench/model/caches.hpp>
#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::bench::model {

/// Seconds, and seconds for each byte, on one transport.
struct LinkCosts {
  double latency = 0;     ///< from a chunk being ready until a peer can know
  double overhead = 0;    ///< of the reader, for each chunk
  double fan_out = 0;     ///< more latency for each further peer that waits for the chunk
  double read = 0;        ///< a byte from a peer
  double write = 0;       ///< a byte to where peers can read it
  double read_ramp = 0;   ///< more for a step's first KiB or so from peers, before they stream
  double write_ramp = 0;  ///< the same for what it passes on
};

/// What a node's ranks pay whatever the transport.
struct NodeCosts {
  double call = 0;
  double round = 0;     ///< for each slice after the first
  double copy = 0;      ///< a byte of the rank's own input or output, while in cache
  double miss = 0;      ///< more for such a byte once the rank's buffers outgrow its own cache
  double memory = 0;    ///< more again once the node's outgrow its cache, for each of its ranks
  double reduce = 0;    ///< a byte that a step makes from several
  double crowding = 0;  ///< the part by which work slows for each other rank at work on the node
  Caches caches;
};

struct ScheduleCosts {
  NodeCosts node;
  LinkCosts near;  ///< between the ranks of a node
  LinkCosts far;   ///< between nodes
};

/// Whether peers on a node read an input where it lies, or from a copy in shared memory.
enum class Inputs { copied, lent };

/// A schedule, reduced to what its time depends on.
class ScheduleProfile {
 public:
  /// `nodes` has the node of each rank, numbered from 0. The schedule must pass comm::check.
  ScheduleProfile(const comm::Schedule& schedule, std::span<const int> nodes, Inputs inputs);

  /// `bytes` is the larger of a rank's input and output.
  [[nodiscard]] double seconds(const ScheduleCosts& costs, double bytes, double chunk_bytes) const;

  /// The most bytes of a chunk that can move at a time: it ends there, or the ring is full.
  [[nodiscard]] double longest_slice(double bytes) const;

 private:
  /// A step, or the passing on of an input chunk.
  struct Task {
    int rank = 0;
    int own_chunks = 0;  ///< of input and output that it reads or writes
    int near_sources = 0;
    int far_sources = 0;
    int near_readers = 0;
    int far_readers = 0;
    bool reduces = false;
    bool is_lent = false;
    std::vector<int> near_waits;
    std::vector<int> far_waits;
  };

  struct Outcome {
    double seconds = 0;
    double busy = 0;  ///< of all ranks together
  };

  /// `stretch` lengthens all work, but no latency.
  [[nodiscard]] Outcome play(const ScheduleCosts& costs, double bytes, double slice,
                             double stretch) const;
  void connect(int producer, Task& reader, bool reads, std::span<const int> nodes);

  std::vector<Task> tasks_;  ///< in an order that keeps to all waits
  int ranks_;
  int ranks_per_node_;
  int chunks_;        ///< in the larger of input and output
  double footprint_;  ///< input and output together, over the larger
  int slots_ = 0;     ///< the most chunks that a rank passes on within its node
  int arrivals_ = 0;  ///< the most chunks that enter a node, all through its one link
};

}  // namespace portolan::bench::model
