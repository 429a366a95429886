#include <portolan/comm/collective/planner.hpp>

#include <algorithm>
#include <stdexcept>

#include <portolan/comm/collective/library.hpp>
#include <portolan/comm/schedule/check.hpp>

namespace portolan::comm::collective {
namespace {

using transport::Place;

InputAccess access_of(const Operation& operation) {
  const bool lends = operation.choice.transport == CollectiveTransport::single_copy;
  return lends && !operation.pushes ? InputAccess::lent : InputAccess::through_ring;
}

/// Tells apart the programs of one communicator.
std::uint64_t program_key(const Operation& operation) {
  const CollectiveChoice& choice = operation.choice;
  return static_cast<std::uint64_t>(operation.root) << 34U |
         static_cast<std::uint64_t>(choice.shares) << 24U |
         static_cast<std::uint64_t>(operation.collective) << 16U |
         static_cast<std::uint64_t>(choice.algorithm.value_or(Algorithm::flat)) << 8U |
         static_cast<std::uint64_t>(operation.pushes) << 7U |
         static_cast<std::uint64_t>(choice.transport);
}

std::uint16_t signature_of(const Operation& operation) {
  const Job& job = operation.job;
  std::uint64_t hash = mix(program_key(operation), operation.operands.order);
  hash = mix(hash, job.slicing.block + (job.slicing.slice << 32U));
  if (reduces(operation.collective)) {
    hash = mix(hash, static_cast<unsigned>(job.arithmetic.number) << 8U |
                         static_cast<unsigned>(job.arithmetic.reduction));
  }
  return static_cast<std::uint16_t>(hash >> 48U);
}

void decide_packing(Operation& operation) {
  const auto& [input, output, block_bytes, overlap, order] = operation.operands;
  const bool staged = operation.choice.staged;
  const Program* program = operation.job.program;
  const bool in_place = overlap == Overlap::in_place && (!program || program->works_in_place);
  operation.packs_output = output.bytes > 0 && (staged || !output.strides.contiguous());
  operation.packs_input = input.bytes > 0 && (staged || !input.strides.contiguous() ||
                                              (overlap != Overlap::none && !in_place));
  operation.packs_into_one_buffer = in_place && operation.packs_output;
}

}  // namespace

void Planner::complete(Operation& operation, const Task& task, const Schedule* schedule) {
  if (operation.choice.staged) {
    operation.place = Place::pinned;
  } else if (operation.device) {
    operation.place = Place::device;
  }
  operation.pushes = operation.place == Place::device &&
                     operation.choice.transport == CollectiveTransport::single_copy;
  if (operation.choice.transport != CollectiveTransport::mpi) {
    make_job(operation, task, schedule);
  } else if (LibraryCall::can_count(task.collective, task.block_bytes, task.number)) {
    operation.job.program = nullptr;
  } else {
    throw std::invalid_argument{std::string{name_of(task.collective)} +
                                ": MPI cannot count a block of " +
                                std::to_string(task.block_bytes) + " bytes; the schedules can"};
  }
  decide_packing(operation);
  const bool is_quick = task.in_place || task.block_bytes < portable::least_parallel_bytes;
  operation.is_local = task.block_bytes == 0 ||
                       (workspace_->setting().ranks == 1 && operation.place == Place::host &&
                        is_quick && !operation.packs_input && !operation.packs_output);
}

void Planner::make_job(Operation& operation, const Task& task, const Schedule* schedule) {
  Job& job = operation.job;
  if (schedule != nullptr) {
    check(*schedule);
    check_fits(*schedule, operation.collective, workspace_->setting().ranks, operation.root);
    operation.own_program = std::make_unique<Program>(compile_for(operation, *schedule));
  }
  job.program = schedule != nullptr ? operation.own_program.get() : &built_in_program(operation);

  const std::size_t longest = workspace_->executor(operation.place).longest_slice(*job.program);
  if (longest == 0) {
    throw ScheduleError{"a rank holds " + std::to_string(job.program->flags) +
                        " chunks in scratch or for its node, and the limit is " +
                        std::to_string(RingControl::max_flags)};
  }
  std::size_t& chunk_bytes = operation.choice.chunk_bytes;
  chunk_bytes = transport::round_up(std::min(chunk_bytes, longest), Slicing::grain);
  job.slicing = {task.block_bytes, static_cast<std::size_t>(job.program->pieces), chunk_bytes};
  job.streams_output = should_stream(workspace_->setting(), task);
  job.overwrites_input = task.in_place && task.collective != Collective::broadcast;
  job.signature = signature_of(operation);
}

const Program& Planner::built_in_program(const Operation& operation) {
  const std::uint64_t key = program_key(operation);
  if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
  return programs_.emplace(key, make_program(operation)).first->second;
}

Program Planner::make_program(const Operation& operation) const {
  const Setting& setting = workspace_->setting();
  if (access_of(operation) == InputAccess::lent && operation.collective == Collective::broadcast &&
      operation.choice.algorithm == Algorithm::flat && setting.nodes == 1 && setting.ranks == 2) {
    return split_broadcast(rank_, operation.root);
  }
  ScheduleRequest request{operation.collective,
                          operation.choice.algorithm.value_or(Algorithm::flat), setting.ranks,
                          operation.root};
  request.shares = operation.choice.shares;
  for (const auto& seat : workspace_->seats(operation.choice.transport)) {
    request.nodes.push_back(seat.node);
  }
  return compile_for(operation, generate(request));
}

Program Planner::compile_for(const Operation& operation, const Schedule& schedule) const {
  return compile(schedule, rank_, workspace_->seats(operation.choice.transport),
                 access_of(operation));
}

}  // namespace portolan::comm::collective
