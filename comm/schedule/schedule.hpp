#pragma once
// A collective algorithm as data: for each rank, a table of steps that copy or reduce chunks.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace portolan::comm {

enum class Collective : std::uint8_t {
  broadcast,
  reduce,
  allreduce,
  allgather,
  reduce_scatter,
  alltoall
};

inline constexpr std::array all_collectives{Collective::broadcast,      Collective::reduce,
                                            Collective::allreduce,      Collective::allgather,
                                            Collective::reduce_scatter, Collective::alltoall};

std::string_view name_of(Collective collective);

constexpr bool has_root(Collective collective) {
  return collective == Collective::broadcast || collective == Collective::reduce;
}

constexpr bool reduces(Collective collective) {
  return collective == Collective::reduce || collective == Collective::allreduce ||
         collective == Collective::reduce_scatter;
}

/// A rank's input and output each hold either one block or one block for every rank.
constexpr int input_blocks(Collective collective, int ranks) {
  return collective == Collective::reduce_scatter || collective == Collective::alltoall ? ranks : 1;
}

constexpr int output_blocks(Collective collective, int ranks) {
  return collective == Collective::allgather || collective == Collective::alltoall ? ranks : 1;
}

constexpr bool has_input(Collective collective, int rank, int root) {
  return collective != Collective::broadcast || rank == root;
}

constexpr bool has_output(Collective collective, int rank, int root) {
  return collective != Collective::reduce || rank == root;
}

enum class BufferKind : std::uint8_t { input, output, scratch };

std::string_view name_of(BufferKind buffer);

/// Part of a rank's buffer. Chunk `i` of an input or output is piece `i % pieces` of block
/// `i / pieces`. Scratch chunks are numbered freely.
struct Chunk {
  int rank = 0;
  BufferKind buffer = BufferKind::input;
  int index = 0;
  bool operator==(const Chunk&) const = default;
};

/// Such as "rank 2's scratch[0]".
std::string to_string(const Chunk& chunk);

/// A step, and the flag that its rank raises on finishing it.
struct StepId {
  int rank = 0;
  int step = 0;
  bool operator==(const StepId&) const = default;
};

/// Waits for flags, then copies one source or reduces several, from left to right.
struct Step {
  std::vector<StepId> waits;
  std::vector<Chunk> sources;  ///< Of any rank.
  Chunk target;                ///< An output or scratch chunk of the rank that runs the step.
  bool operator==(const Step&) const = default;
};

/// Inputs are never written, and any other chunk is written once. So a transport is free to let
/// readers fetch a chunk, or to have its writer pass it on in the same sweep.
struct Schedule {
  Collective collective = Collective::broadcast;
  int root = 0;                          ///< Ignored where the collective has none.
  int pieces = 1;                        ///< How many chunks a block is cut into.
  std::vector<std::vector<Step>> steps;  ///< For each rank, in the order in which it runs them.

  [[nodiscard]] int ranks() const { return static_cast<int>(steps.size()); }
  bool operator==(const Schedule&) const = default;
};

/// Folds an integer or enumerator into a running hash.
template <class T>
constexpr std::uint64_t mix(std::uint64_t hash, T value) {
  hash = (hash + static_cast<std::uint64_t>(value) + 1) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/// Equal for equal schedules, so that ranks can compare theirs.
std::uint64_t fingerprint(const Schedule& schedule);

/// Finds the step that writes a chunk.
class Writers {
 public:
  explicit Writers(const Schedule& schedule);
  /// The number of the first step of `chunk.rank` that has it as its target.
  [[nodiscard]] std::optional<int> find(const Chunk& chunk) const;

 private:
  std::unordered_map<std::uint64_t, int> steps_;
};

}  // namespace portolan::comm
