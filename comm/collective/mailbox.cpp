#include <portolan/comm/collective/mailbox.hpp>

#include <algorithm>

namespace portolan::comm::collective {
namespace {

// Both ends list their messages in one order, which MPI keeps, so one tag serves for all.
constexpr int tag = 1;

std::size_t boxes_of(const Program& program) { return program.incoming.size() + program.outboxes; }

bool all_done(std::vector<MPI_Request>& requests) {
  int done = 1;
  if (!requests.empty()) {
    PORTOLAN_MPI(MPI_Testall, static_cast<int>(requests.size()), requests.data(), &done,
                 MPI_STATUSES_IGNORE);
  }
  if (done != 0) requests.clear();
  return done != 0;
}

}  // namespace

std::size_t Mailbox::bytes_for(const Program& program, const Slicing& slicing) {
  return std::min(slicing.rounds, rounds_in_flight) * boxes_of(program) * slicing.stride();
}

void Mailbox::open(const Program& program, const Slicing& slicing, std::byte* memory,
                   std::byte* output) {
  program_ = &program;
  slicing_ = slicing;
  memory_ = memory;
  output_ = output;
  for (std::size_t round = 0; round < rounds_in_flight; ++round) post_receives(round);
}

bool Mailbox::try_open_round(std::size_t round) {
  round_ = round;
  return all_done(sends_[round % rounds_in_flight]);
}

void Mailbox::close_round() { post_receives(round_ + rounds_in_flight); }

bool Mailbox::flushed() { return std::ranges::all_of(sends_, all_done); }

bool Mailbox::arrived(int message) {
  // On a crowded node MPI may give up the core in each test, and the caller does after all of them.
  constexpr int tests = 4;
  MPI_Request& request = receives_[round_ % rounds_in_flight][message];
  int done = 0;
  for (int test = 0; test < tests && done == 0; ++test) {
    PORTOLAN_MPI(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
  }
  return done != 0;
}

void Mailbox::send(int message, const std::byte* data) {
  const auto& [rank, piece, box, output_block] = program_->outgoing[message];
  PORTOLAN_MPI(MPI_Isend, data != nullptr ? data : outbox(box),
               static_cast<int>(slicing_.length(piece, round_)), MPI_BYTE, rank, tag, comm_,
               &sends_[round_ % rounds_in_flight].emplace_back());
}

std::byte* Mailbox::box_of(std::size_t round, std::size_t box) const {
  return memory_ + (round % rounds_in_flight * boxes_of(*program_) + box) * slicing_.stride();
}

std::byte* Mailbox::inbox_of(std::size_t round, int box) const {
  const Message& message = program_->incoming[box];
  if (output_ == nullptr || !message.output_block) return box_of(round, box);
  return output_ + *message.output_block * slicing_.block + slicing_.start(message.piece, round);
}

void Mailbox::post_receives(std::size_t round) {
  if (round >= slicing_.rounds) return;
  std::vector<MPI_Request>& requests = receives_[round % rounds_in_flight];
  requests.clear();
  for (const auto& [rank, piece, box, output_block] : program_->incoming) {
    PORTOLAN_MPI(MPI_Irecv, inbox_of(round, box), static_cast<int>(slicing_.length(piece, round)),
                 MPI_BYTE, rank, tag, comm_, &requests.emplace_back());
  }
}

}  // namespace portolan::comm::collective
