#include <portolan/comm/collective/executor.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace portolan::comm::collective {
namespace {

/// Up to here, a slice's time goes on handing over cache lines and not on copying.
constexpr std::size_t short_slice = 2 << 10;

}  // namespace

Executor::Executor(Rings rings, portable::FoldRunner& folds, MPI_Comm comm, const PeerMemory* peers)
    : rings_{std::move(rings)}, folds_{&folds}, mailbox_{comm}, peers_{peers} {}

std::size_t Executor::longest_slice(const Program& program) const {
  if (std::cmp_greater(program.flags, RingControl::max_flags)) return 0;
  if (program.slots == 0) return std::size_t{1} << 30U;  // a message's length is an int
  return rings_.capacity() / Slicing::grain / (2 * static_cast<std::size_t>(program.slots)) *
         Slicing::grain;
}

[[gnu::flatten]] void Executor::begin(const Job& job, const std::byte* input, std::byte* output,
                                      std::byte* mail) {
  job_ = &job;
  input_ = const_cast<std::byte*>(input);  // no program has it as a target
  output_ = output;
  has_mail_ = job.program->has_mail();
  in_flag_lines_ = job.slicing.slice <= FlagLine::beside_stamp && !folds_->queues();
  is_short_ = job.slicing.slice <= short_slice && !folds_->queues() && !has_mail_;
  fold_.arithmetic = job.arithmetic;
  round_ = 0;
  if (has_mail_) {
    const bool output_is_free = !job.overwrites_input && input != output && !folds_->queues();
    mailbox_.open(*job.program, job.slicing, mail, output_is_free ? output : nullptr);
  }
  open_round();
}

void Executor::open_round() {
  const Program& program = *job_->program;
  const std::size_t bytes = in_flag_lines_ ? 0 : program.slots * job_->slicing.stride();
  rings_.open_round(program.flags, bytes, job_->signature);
  stage_ = 0;
}

// Flattened, since the layers of calls would take longer than a short message does.
[[gnu::flatten]] bool Executor::advance() {
  while (round_ < job_->slicing.rounds) {
    if (!try_round()) return false;
    rings_.close_round();
    if (has_mail_) mailbox_.close_round();
    if (++round_ < job_->slicing.rounds) open_round();
  }
  return (!has_mail_ || mailbox_.flushed()) && (!job_->program->lends || rings_.all_closed());
}

bool Executor::try_round() {
  const Program& program = *job_->program;
  if (stage_ == 0) {
    if (program.writes_ring && !rings_.may_write()) return false;
    if (has_mail_ && !mailbox_.try_open_round(round_)) return false;
  }
  for (; stage_ < program.stages.size(); ++stage_) {
    if (!ready(program.stages[stage_])) return false;
    run(program.stages[stage_]);
    if (round_ + 1 == job_->slicing.rounds) prepare_next_call();
  }
  return true;
}

/// Once the rank has handed over its input, it takes back the lines that a like call would use.
void Executor::prepare_next_call() {
  const Program& program = *job_->program;
  if (!program.writes_ring || !program.stages.front().flags.empty() || folds_->queues()) return;
  const std::size_t ranks = rings_.ranks();
  const bool only_sends = program.stages.size() == 1;
  const bool is_done = stage_ + 1 == program.stages.size();
  // Of several readers that wait for a sender, some would take its flags away again too early.
  if (ranks == 2 ? stage_ == 0 : is_done && !only_sends) rings_.reclaim_next_flags();
  if (in_flag_lines_ || !is_done) return;
  // A rank that only sends has time to spare. Others finish last, and can spare only a few stores.
  const std::size_t bytes = program.slots * job_->slicing.stride();
  if (only_sends ? ranks == 2 || bytes >= 1024 : bytes <= std::min<std::size_t>(ranks, 8) * 1024) {
    rings_.reclaim_next_slots();
  }
}

bool Executor::ready(const Stage& stage) {
  // Looking at every flag, even after one is found down, overlaps their cache misses.
  bool all = true;
  for (const Operand& flag : stage.flags) all = rings_.raised(flag.peer, flag.index) && all;
  for (const int message : stage.arrivals) all = all && mailbox_.arrived(message);
  return all;
}

void Executor::run(const Stage& stage) {
  if (folds_->queues()) {
    for (const Move& move : stage.moves) run(move);
    folds_->finish();
    for (const Move& move : stage.moves) signal(move);
    return;
  }
  for (const Move& move : stage.moves) {
    run(move);
    signal(move);
  }
}

void Executor::run(const Move& move) {
  const std::size_t start = job_->slicing.start(move.piece, round_);
  const std::size_t bytes = job_->slicing.length(move.piece, round_);
  if (bytes == 0) return;
  const Operand& source = move.sources.front();
  const auto lent = [this](const Operand& flag) {
    return rings_.line(flag.peer, flag.index).get<std::byte*>();
  };
  switch (move.kind) {
    case Move::Kind::fold:
      if (is_short_ && move.sources.size() == 1) return copy_short(move, start, bytes);
      return fold(move, start, bytes);
    case Move::Kind::lend:
      return rings_.line(rings_.me(), move.raises).put(address(source, start));
    case Move::Kind::fetch:
      return peers_->read(source.peer, address(move.targets.front(), start), lent(source), bytes);
    case Move::Kind::store:
      const Operand& target = move.targets.front();
      return peers_->write(target.peer, lent(target), address(source, start), bytes);
  }
}

void Executor::copy_short(const Move& move, std::size_t start, std::size_t bytes) const {
  const std::byte* from = address(move.sources.front(), start);
  for (const Operand& target : move.targets) {
    if (std::byte* to = address(target, start); to != from) std::memcpy(to, from, bytes);
  }
}

void Executor::fold(const Move& move, std::size_t start, std::size_t bytes) {
  fold_.bytes = bytes;
  fold_.source_count = fold_.target_count = 0;
  fold_.streams_first_target = fold_.shares_last_target = false;
  for (const Operand& source : move.sources) {
    fold_.sources[fold_.source_count++] = address(source, start);
  }
  for (const Operand& target : move.targets) {
    if (target.kind == Operand::Kind::outbox && sent_in_place(move) != nullptr) continue;
    std::byte* to = address(target, start);
    if (fold_.source_count == 1 && to == fold_.sources[0]) continue;
    fold_.targets[fold_.target_count++] = to;
    if (target.kind == Operand::Kind::output) fold_.streams_first_target = job_->streams_output;
    fold_.shares_last_target =
        target.kind == Operand::Kind::slot && move.raises >= 0 && !in_flag_lines_;
  }
  if (fold_.target_count > 0) folds_->run(fold_);
}

const Operand* Executor::sent_in_place(const Move& move) const {
  if (!move.sends_from || folds_->queues()) return nullptr;
  const bool lasts = move.sends_from->kind == Operand::Kind::output || !job_->overwrites_input;
  return lasts ? &*move.sends_from : nullptr;
}

void Executor::signal(const Move& move) {
  if (move.raises >= 0) rings_.raise(move.raises);
  for (const int message : move.sends) {
    const Operand* own = sent_in_place(move);
    mailbox_.send(
        message, own != nullptr ? address(*own, job_->slicing.start(move.piece, round_)) : nullptr);
  }
}

std::byte* Executor::address(const Operand& operand, std::size_t start) const {
  const Slicing& slicing = job_->slicing;
  switch (operand.kind) {
    case Operand::Kind::input:
      return input_ + operand.index * slicing.block + start;
    case Operand::Kind::output:
      return output_ + operand.index * slicing.block + start;
    case Operand::Kind::slot:
      return in_flag_lines_ ? rings_.line(operand.peer, operand.index).payload.data()
                            : rings_.slots(operand.peer) + operand.index * slicing.stride();
    case Operand::Kind::inbox:
      return mailbox_.inbox(operand.index);
    default:
      return mailbox_.outbox(operand.index);
  }
}

}  // namespace portolan::comm::collective
