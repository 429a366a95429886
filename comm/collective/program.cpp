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
  bool needed_on_node = false;   // by another rank
  std::vector<Chunk> near_uses;  // the targets of those ranks' steps
  std::vector<int> far_ranks;    // on other nodes; only those in touch with the compiling rank
  int flag = -1;
  bool has_slot = false;
  int inbox = -1;
  bool awaited = false;
};

class Compiler {
 public:
  Compiler(const Schedule& schedule, int rank, std::span<const transport::Seat> seats,
           ChunkAccess access)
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
    return access_ == ChunkAccess::lent && value.chunk.buffer != BufferKind::scratch;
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
        for (const StepId wait : step.waits) need(value_of(wait), step.target);
        for (const Chunk& source : step.sources) need(value_of(source), step.target);
      }
    }
  }

  void need(Value& value, const Chunk& use) const {
    const int owner = value.chunk.rank;
    const int reader = use.rank;
    if (reader == owner) {
      value.needed_by_owner = true;
    } else if (near(reader, owner)) {
      value.needed_on_node = true;
      if (owner == me_) value.near_uses.push_back(use);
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

  void lend_if_needed(const Value& value) {
    if (!value.needed_on_node || !lent(value)) return;
    add({Move::Kind::lend, piece_of(value.chunk), {own_block(value.chunk)}, {}, value.flag});
    program_.lends = true;
  }

  void offer_input(const Value& value) {
    lend_if_needed(value);
    if (Move move = deliver(value); !move.targets.empty()) {
      move.sources = {own_block(value.chunk)};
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

    const Value& result = value_of(step.target);
    Move move = deliver(result);
    if (move.targets.empty()) return;
    if (step.sources.size() == 1 && borrows(step.sources.front())) {
      move.sources = {move.targets.back()};
      add({Move::Kind::fetch, move.piece, {locate(value_of(step.sources.front()))}, move.sources});
      move.targets.pop_back();
      move.sends_from.reset();
    } else {
      gather_sources(step, move);
    }
    add(std::move(move));
    lend_if_needed(result);
  }

  [[nodiscard]] bool borrows(const Chunk& chunk) {
    return chunk.rank != me_ && near(chunk.rank, me_) && lent(value_of(chunk));
  }

  /// Adds the moves that bring the step's sources within the reach of one fold.
  void gather_sources(const Step& step, Move& fold) {
    int landings = 0;
    for (const Chunk& chunk : step.sources) {
      if (fold.sources.size() == portable::Fold::max_sources) {
        add({Move::Kind::fold, fold.piece, std::move(fold.sources), {slot(me_, 0)}});
        fold.sources = {slot(me_, 0)};
        landings = 0;
      }
      Operand& source = fold.sources.emplace_back(locate(value_of(chunk)));
      if (!borrows(chunk)) continue;
      const Operand landing{Kind::landing, landings++};
      add({Move::Kind::fetch, fold.piece, {std::exchange(source, landing)}, {landing}});
      program_.landings = std::max(program_.landings, landings);
    }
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
    // A chunk that was made from the lent input shows that its maker is done with it.
    const Value& input = value_of(replaced);
    const auto is_done = [&](const Chunk& use) {
      return std::ranges::count(step.sources, use) > 0;
    };
    if (lent(input) && !std::ranges::all_of(input.near_uses, is_done)) {
      program_.works_in_place = false;
    }
  }

  const Schedule& schedule_;
  Writers writers_;
  int me_;
  std::span<const transport::Seat> seats_;
  ChunkAccess access_;
  int inputs_;                              // chunks in a rank's input
  std::vector<std::vector<Value>> values_;  // by rank
  std::vector<bool> overwritten_;
  bool stage_signals_ = false;
  Program program_;
};

}  // namespace

Program compile(const Schedule& schedule, int rank, std::span<const transport::Seat> seats,
                ChunkAccess access) {
  return Compiler{schedule, rank, seats, access}.run();
}

// Flag p lends piece p. The root has no need to lend piece 0, and says by that flag that it is
// stored.
Program split_broadcast(int rank, int ranks, int root) {
  Program program{.stages = {{}}, .pieces = ranks, .flags = ranks, .writes_ring = true};
  const Operand input{Kind::input};
  const Operand output{Kind::output};
  std::vector<Stage>& stages = program.stages;
  if (rank != root) {
    stages.back().moves.push_back({Move::Kind::lend, 0, {output}, {}, 0});
    for (int piece = 1; piece < ranks; ++piece) {
      const Operand lent{Kind::slot, piece, root};
      stages.push_back({.flags = {lent}, .moves = {{Move::Kind::fetch, piece, {lent}, {output}}}});
    }
    stages.push_back({.flags = {{Kind::slot, 0, root}}});
    return program;
  }
  program.lends = true;
  for (int piece = 1; piece < ranks; ++piece) {
    stages.back().moves.push_back({Move::Kind::lend, piece, {input}, {}, piece});
  }
  for (int step = 1; step < ranks; ++step) {
    const Operand lent{Kind::slot, 0, (root + step) % ranks};
    stages.push_back({.flags = {lent}, .moves = {{Move::Kind::store, 0, {input}, {lent}}}});
  }
  stages.back().moves.back().raises = 0;
  for (int piece = 0; piece < ranks; ++piece) {
    stages.back().moves.push_back({Move::Kind::fold, piece, {input}, {output}});
  }
  return program;
}

}  // namespace portolan::comm::collective
