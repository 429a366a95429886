#pragma once
// Writes a schedule from its data flow, and works out the order of the steps and their waits.

#include <vector>

#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::comm {

/// A step can only read values that exist already, so the schedule neither deadlocks nor races.
class ScheduleBuilder {
 public:
  /// A chunk, and the step that writes it.
  struct Value {
    Chunk chunk;
    int writer = -1;  ///< Counts the calls of add(); -1 for an input.
  };

  ScheduleBuilder(Collective collective, int ranks, int root, int pieces);

  static Value input(int rank, int index) { return {{rank, BufferKind::input, index}}; }
  static Chunk output(int rank, int index) { return {rank, BufferKind::output, index}; }
  /// A scratch chunk of `rank` that no step uses yet.
  Chunk scratch(int rank);

  /// Adds a step to the table of `target.rank`.
  Value add(std::vector<Value> sources, Chunk target);

  /// Each rank runs first the steps with the shortest chain of steps before them. Among those it
  /// starts with its next neighbour's data, so that the ranks do not all read from the same one.
  [[nodiscard]] Schedule finish() const;

 private:
  struct Draft {
    std::vector<Value> sources;
    Chunk target;
    int depth = 0;
  };

  Schedule empty_;
  std::vector<Draft> drafts_;
  std::vector<int> scratch_used_;
};

}  // namespace portolan::comm
