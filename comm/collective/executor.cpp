#include <portolan/comm/collective/executor.hpp>

#include <cstring>
#include <utility>

#include <portolan/portable/arch/prefetch.hpp>

namespace portolan::comm::collective {

Executor::Executor(Rings rings, portable::FoldRunner& folds, MPI_Comm comm, const PeerMemory* peers)
    : rings_{std::move(rings)}, folds_{&folds}, mailbox_{comm}, peers_{peers} {}

std::size_t Executor::longest_slice(const Program& program) const {
  if (std::cmp_greater(program.flags, RingControl::max_flags)) return 0;
  if (program.slots == 0) return std::size_t{1} << 30U;  // a message's length is an int
  return rings_.capacity() / Slicing::grain / (2 * static_cast<std::size_t>(program.slots)) *
         Slicing::grain;
}

void Executor::begin(const Job& job, const std::byte* input, std::byte* output, std::byte* mail) {
  job_ = &job;
  input_ = const_cast<std::byte*>(input);  // no program has it as a target
  output_ = output;
  has_mail_ = !job.program->incoming.empty() || !job.program->outgoing.empty();
  in_flag_lines_ = job.slicing.slice <= sizeof(FlagLine::payload) && !folds_->queues();
  fold_.arithmetic = job.arithmetic;
  round_ = 0;
  if (has_mail_) mailbox_.open(*job.program, job.slicing, mail);
  open_round();
}

void Executor::open_round() {
  const Program& program = *job_->program;
  const std::size_t bytes = in_flag_lines_ ? 0 : program.slots * job_->slicing.stride();
  rings_.open_round(program.flags, bytes, job_->signature);
  stage_ = 0;
}

bool Executor::advance() {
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
    if (stage_ == 0 && round_ + 1 == job_->slicing.rounds) use_idle_time();
  }
  return true;
}

/// The rank has handed over its input. While the others read that, it prepares for the next call.
void Executor::use_idle_time() {
  const Program& program = *job_->program;
  if (!program.writes_ring || !program.stages.front().flags.empty() || folds_->queues()) return;
  if (in_flag_lines_) {
    // With more readers, some would take the flags away again before they are raised.
    if (rings_.ranks() == 2) rings_.reclaim_next_flags();
  } else if (program.stages.size() == 1 && job_->slicing.slice >= 1024) {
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
  if (!in_flag_lines_) {
    const std::size_t head = std::min<std::size_t>(job_->slicing.slice, 512);
    for (const Operand& slot : stage.flags) {
      if (slot.index < job_->program->slots) portable::arch::prefetch(address(slot, 0), head);
    }
  }
  for (const Move& move : stage.moves) {
    run(move);
    signal(move);
  }
}

void Executor::run(const Move& move) {
  const std::size_t start = job_->slicing.start(move.piece, round_);
  const std::size_t bytes = job_->slicing.length(move.piece, round_);
  if (bytes == 0 || (move.targets.empty() && move.kind == Move::Kind::fold)) return;
  const Operand& first = move.sources.front();

  if (move.kind == Move::Kind::lend) {
    const std::byte* lent = address(first, start);
    std::memcpy(rings_.line(rings_.me(), move.raises).payload.data(), &lent, sizeof lent);
  } else if (move.kind == Move::Kind::fetch) {
    const std::byte* lent = nullptr;
    std::memcpy(&lent, rings_.line(first.peer, first.index).payload.data(), sizeof lent);
    peers_->read(first.peer, address(move.targets.front(), start), lent, bytes);
  } else {
    fold_.bytes = bytes;
    fold_.source_count = fold_.target_count = 0;
    for (const Operand& source : move.sources) {
      fold_.sources[fold_.source_count++] = address(source, start);
    }
    for (const Operand& target : move.targets) {
      std::byte* to = address(target, start);
      const bool is_there = fold_.source_count == 1 && to == fold_.sources[0];
      if (!is_there) fold_.targets[fold_.target_count++] = to;
    }
    fold_.streams_first_target = job_->streams_output &&
                                 move.targets.front().kind == Operand::Kind::output &&
                                 std::cmp_equal(fold_.target_count, move.targets.size());
    fold_.targets_are_shared = move.raises >= 0;
    if (fold_.target_count > 0) folds_->run(fold_);
  }
}

void Executor::signal(const Move& move) {
  if (move.raises >= 0) rings_.raise(move.raises);
  for (const int message : move.sends) mailbox_.send(message);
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
