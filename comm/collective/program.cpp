#include <portolan/comm/collective/program.hpp>

#include <algorithm>
#include <utility>

#include <portolan/portable/fold.hpp>

namespace portolan::comm::collective {
namespace {

using Kind = Operand::Kind;

/// An input chunk or the result of a step, and who needs it.
struct Value {
  Chunk chunk;
  bool needed_by_owner = false;
  bool needed_on_node = false;  // by another rank
  std::vector<int> far_ranks;   // on other nodes; only those in touch with the compiling rank
  int flag = -1;
  bool has_slot = false;
  int inbox = -1;
  bool awaited = false;
};

class Compiler {
 public:
  Compiler(const Schedule& schedule, int rank, std::span<const transport::Seat> seats,
           InputAccess access)
      : schedule_{schedule},
        writers_{schedule},
        me_{rank},
        seats_{seats},
        access_{access},
        inputs_{input_blocks(schedule.collective, schedule.ranks()) * schedule.pieces},
        values_(schedule.ranks()),
        overwritten_(inputs_) {}

  Program run() && {
    program_.pieces = schedule_.pieces;
    list_values();
    find_needs();
    for (int rank = 0; rank < schedule_.ranks(); ++rank) {
      number_slots(rank);
      if (rank != me_) number_incoming(rank);
    }
    program_.stages.emplace_back();
    for (int index = 0; index < inputs_; ++index) offer_input(values_[me_][index]);
    for (const Step& step : schedule_.steps[me_]) add_step(step);
    return std::move(program_);
  }

 private:
  [[nodiscard]] bool near(int a, int b) const { return seats_[a].node == seats_[b].node; }

  [[nodiscard]] bool lent(const Value& value) const {
    return access_ == InputAccess::lent && value.chunk.buffer == BufferKind::input;
  }

  Value& value_of(StepId step) { return values_[step.rank][inputs_ + step.step]; }
  Value& value_of(const Chunk& chunk) {
    const auto writer = writers_.find(chunk);
    return writer ? value_of(StepId{chunk.rank, *writer}) : values_[chunk.rank][chunk.index];
  }

  /// Scratch holds the same piece as the chunks that it was made from.
  [[nodiscard]] int piece_of(Chunk chunk) const {
    while (chunk.buffer == BufferKind::scratch) {
      chunk = schedule_.steps[chunk.rank][writers_.find(chunk).value_or(0)].sources.front();
    }
    return chunk.index % schedule_.pieces;
  }

  /// Inputs come first and then steps, which is the order in which their rank passes them on.
  void list_values() {
    for (int rank = 0; rank < schedule_.ranks(); ++rank) {
      for (int index = 0; index < inputs_; ++index) {
        values_[rank].push_back({{rank, BufferKind::input, index}});
      }
      for (const Step& step : schedule_.steps[rank]) values_[rank].push_back({step.target});
    }
  }

  void find_needs() {
    for (const auto& table : schedule_.steps) {
      for (const Step& step : table) {
        for (const StepId wait : step.waits) need(value_of(wait), step.target.rank);
        for (const Chunk& source : step.sources) need(value_of(source), step.target.rank);
      }
    }
  }

  void need(Value& value, int reader) const {
    const int owner = value.chunk.rank;
    if (reader == owner) {
      value.needed_by_owner = true;
    } else if (near(reader, owner)) {
      value.needed_on_node = true;
    } else if ((reader == me_ || owner == me_) &&
               (value.far_ranks.empty() || value.far_ranks.back() != reader)) {
      value.far_ranks.push_back(reader);
    }
  }

  void number_slots(int rank) {
    const bool has_long_step = std::ranges::any_of(schedule_.steps[rank], [](const Step& step) {
      return step.sources.size() > portable::Fold::max_sources;
    });
    int used = has_long_step ? 1 : 0;  // slot 0 then holds the running result
    for (Value& value : values_[rank]) {
      const bool kept = value.needed_by_owner && value.chunk.buffer == BufferKind::scratch;
      value.has_slot = kept || (value.needed_on_node && !lent(value));
      if (value.has_slot) value.flag = used++;
    }
    program_.slots = std::max(program_.slots, used);
    for (Value& value : values_[rank]) {
      if (value.needed_on_node && lent(value)) value.flag = used++;
    }
    program_.flags = std::max(program_.flags, used);
    if (rank == me_) program_.writes_ring = used > 0;
  }

  void number_incoming(int rank) {
    for (Value& value : values_[rank]) {
      if (value.far_ranks.empty()) continue;
      value.inbox = static_cast<int>(program_.incoming.size());
      program_.incoming.push_back({rank, piece_of(value.chunk), value.inbox});
    }
  }

  [[nodiscard]] Operand slot(int rank, int index) const {
    return {Kind::slot, index, seats_[rank].rank_in_node};
  }

  [[nodiscard]] Operand own_block(const Chunk& chunk) const {
    return {chunk.buffer == BufferKind::input ? Kind::input : Kind::output,
            chunk.index / schedule_.pieces};
  }

  [[nodiscard]] Operand locate(const Value& value) const {
    const Chunk& chunk = value.chunk;
    if (value.inbox >= 0) return {Kind::inbox, value.inbox};
    if (chunk.rank == me_ && (chunk.buffer == BufferKind::input || !value.has_slot)) {
      return own_block(chunk);
    }
    return slot(chunk.rank, value.flag);
  }

  /// A move with the targets and signals that get `value` to all who need it.
  Move deliver(const Value& value) {
    Move move{.piece = piece_of(value.chunk)};
    if (value.chunk.buffer == BufferKind::output) move.targets.push_back(own_block(value.chunk));
    if (value.has_slot) move.targets.push_back(slot(me_, value.flag));
    if (value.has_slot && value.needed_on_node) move.raises = value.flag;
    if (value.far_ranks.empty()) return move;

    const int box = program_.outboxes++;
    move.targets.push_back({Kind::outbox, box});
    if (value.chunk.buffer != BufferKind::scratch) move.sends_from = own_block(value.chunk);
    // The nearest child of a binomial tree has the most work before it, so it is served first.
    std::vector<int> ranks = value.far_ranks;
    std::ranges::rotate(ranks, std::ranges::upper_bound(ranks, me_));
    for (const int rank : ranks) {
      move.sends.push_back(static_cast<int>(program_.outgoing.size()));
      program_.outgoing.push_back({rank, move.piece, box});
    }
    return move;
  }

  void offer_input(const Value& value) {
    const Operand source = own_block(value.chunk);
    if (value.needed_on_node && lent(value)) {
      add({Move::Kind::lend, piece_of(value.chunk), {source}, {}, value.flag});
      program_.lends = true;
    }
    if (Move move = deliver(value); !move.targets.empty()) {
      move.sources = {source};
      add(std::move(move));
    }
  }

  /// A wait may join the current stage as long as it holds back no signal.
  void await(Value& value) {
    if (value.chunk.rank == me_ || std::exchange(value.awaited, true)) return;
    if (std::exchange(stage_signals_, false)) program_.stages.emplace_back();
    Stage& stage = program_.stages.back();
    if (value.inbox >= 0) {
      stage.arrivals.push_back(value.inbox);
    } else {
      stage.flags.push_back(slot(value.chunk.rank, value.flag));
    }
  }

  void add(Move move) {
    stage_signals_ = stage_signals_ || move.raises >= 0 || !move.sends.empty();
    program_.stages.back().moves.push_back(std::move(move));
  }

  void add_step(const Step& step) {
    for (const StepId wait : step.waits) await(value_of(wait));
    for (const Chunk& source : step.sources) await(value_of(source));
    track_in_place(step);

    Move move = deliver(value_of(step.target));
    if (move.targets.empty()) return;
    if (const int inbox = value_of(step.sources.front()).inbox;
        inbox >= 0 && step.sources.size() == 1 && step.target.buffer == BufferKind::output) {
      program_.incoming[inbox].output_block = own_block(step.target).index;
    }
    for (const Chunk& source : step.sources) {
      if (move.sources.size() == portable::Fold::max_sources) {
        add({Move::Kind::fold, move.piece, std::move(move.sources), {slot(me_, 0)}});
        move.sources = {slot(me_, 0)};
      }
      move.sources.push_back(locate(value_of(source)));
    }
    if (lent(value_of(step.sources.front())) && move.sources.front().kind == Kind::slot) {
      const Operand landing = move.targets.back();
      add({Move::Kind::fetch, move.piece, move.sources, {landing}});
      move.sources = {landing};
      move.targets.pop_back();
      move.sends_from.reset();
    }
    add(std::move(move));
  }

  /// In place, an output chunk replaces an input chunk, which must have no reader left.
  void track_in_place(const Step& step) {
    for (const Chunk& source : step.sources) {
      if (source.rank == me_ && source.buffer == BufferKind::input && overwritten_[source.index]) {
        program_.works_in_place = false;
      }
    }
    const Chunk replaced{
        me_, BufferKind::input,
        step.target.index - in_place_offset(schedule_.collective, me_) * schedule_.pieces};
    if (step.target.buffer != BufferKind::output || replaced.index < 0 ||
        replaced.index >= inputs_ || step.sources == std::vector{replaced}) {
      return;
    }
    overwritten_[replaced.index] = true;
    const Value& input = value_of(replaced);
    if (lent(input) && input.needed_on_node) program_.works_in_place = false;
  }

  const Schedule& schedule_;
  Writers writers_;
  int me_;
  std::span<const transport::Seat> seats_;
  InputAccess access_;
  int inputs_;                              // chunks in a rank's input
  std::vector<std::vector<Value>> values_;  // by rank
  std::vector<bool> overwritten_;
  bool stage_signals_ = false;
  Program program_;
};

}  // namespace

Program compile(const Schedule& schedule, int rank, std::span<const transport::Seat> seats,
                InputAccess access) {
  return Compiler{schedule, rank, seats, access}.run();
}

// Flag 0 lends half of a rank's View, and the root's flag 1 says that it has stored its half.
Program split_broadcast(int rank, int root) {
  using enum Move::Kind;
  const Operand input{Kind::input};
  const Operand output{Kind::output};
  const Operand lent{Kind::slot, 0, 1 - rank};
  Program program{.pieces = 2, .flags = 2, .writes_ring = true, .lends = rank == root};
  if (rank == root) {
    program.stages = {{.moves = {{lend, 1, {input}, {}, 0}}},
                      {.flags = {lent},
                       .moves = {{store, 0, {input}, {lent}, 1},
                                 {fold, 0, {input}, {output}},
                                 {fold, 1, {input}, {output}}}}};
  } else {
    program.stages = {{.moves = {{lend, 0, {output}, {}, 0}}},
                      {.flags = {lent}, .moves = {{fetch, 1, {lent}, {output}}}},
                      {.flags = {{Kind::slot, 1, root}}}};
  }
  return program;
}

}  // namespace portolan::comm::collective
