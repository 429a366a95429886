#pragma once
// One rank's part of a schedule, with the transport to each peer worked in.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <portolan/comm/schedule/schedule.hpp>
#include <portolan/comm/transport/topology.hpp>

namespace portolan::comm::collective {

/// Where a slice of a chunk lies.
struct Operand {
  enum class Kind : std::uint8_t {
    input,   ///< block `index` of the caller's input
    output,  ///< block `index` of the caller's output
    slot,    ///< slot `index` in the ring of `peer`, which may be the caller
    inbox,   ///< incoming message `index`
    outbox,  ///< outgoing message `index`
  };
  Kind kind = Kind::input;
  int index = 0;
  int peer = 0;  ///< A rank in the node.
};

struct Move {
  enum class Kind : std::uint8_t {
    fold,   ///< copies or reduces the sources into all targets at once
    lend,   ///< writes the address of its source beside the flag that it raises
    fetch,  ///< copies from the address that was lent in its source slot
    store,  ///< copies to the address that was lent in its target slot
  };
  Kind kind = Kind::fold;
  int piece = 0;
  std::vector<Operand> sources;
  std::vector<Operand> targets;  ///< An output comes first, and an outbox last.
  int raises = -1;               ///< The slot whose flag goes up afterwards, if any.
  std::vector<int> sends;        ///< The outgoing messages that leave afterwards.
  /// The caller's own block, if it holds what they carry. The host then needs no outbox.
  std::optional<Operand> sends_from;
};

/// Moves that need no wait between them.
struct Stage {
  std::vector<Operand> flags;  ///< Slots of peers to wait for.
  std::vector<int> arrivals;   ///< Incoming messages to wait for.
  std::vector<Move> moves;
};

struct Message {
  int rank = 0;
  int piece = 0;
  int box = 0;  ///< Outgoing messages with the same content share one.
  /// The block of the output that an incoming message is copied to, if any. It may arrive there.
  std::optional<int> output_block;
};

/// What a rank does in each round, that is, for each slice of the chunks.
struct Program {
  std::vector<Stage> stages;
  /// Between two ranks, both lists have the same order.
  std::vector<Message> incoming;
  std::vector<Message> outgoing;
  int outboxes = 0;
  int pieces = 1;
  /// The most that any rank needs in a round, so that all rings turn in step. Each slot has a
  /// flag, and lent inputs have a flag without a slot.
  int flags = 0;
  int slots = 0;
  bool writes_ring = false;
  bool lends = false;
  /// Whether the output may lie on the input: see `in_place_offset`.
  bool works_in_place = true;

  [[nodiscard]] bool has_mail() const { return !incoming.empty() || !outgoing.empty(); }
};

/// How many blocks the input starts after the output when a collective runs in place.
constexpr int in_place_offset(Collective collective, int rank) {
  if (collective == Collective::allgather) return rank;
  return collective == Collective::reduce_scatter ? -rank : 0;
}

/// How ranks on one node get each other's inputs.
enum class InputAccess : std::uint8_t {
  through_ring,
  lent,  ///< in a single copy, from the owner's memory; for collectives that do not reduce
};

/// The program of `rank` for a schedule that passes check(). Chunks reach ranks on the same node
/// through the writer's ring, and others as messages; either store is part of the fold that
/// makes the chunk.
Program compile(const Schedule& schedule, int rank, std::span<const transport::Seat> seats,
                InputAccess access);

/// A broadcast between two ranks on a node that puts both cores to work: the root stores one half
/// in the other's output, while that fetches the second half.
Program split_broadcast(int rank, int root);

}  // namespace portolan::comm::collective
