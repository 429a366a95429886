#include <portolan/comm/collective/runner.hpp>

#include <algorithm>

#include <portolan/portable/arch/queue_copy.hpp>

namespace portolan::comm::collective {

using portable::Direction;
using transport::Place;

Runner::Runner(const Communicator& world, Workspace& workspace)
    : comm_{world.mpi()}, rank_{world.rank()}, space_{world.space()}, workspace_{&workspace} {}

std::byte* Runner::buffer(Place place, Use use, std::size_t bytes) {
  transport::Buffer& held = buffers_[static_cast<std::size_t>(place)][use];
  if (held.size() < bytes) {
    held = {};
    held = {place, bytes};
  }
  return held.data();
}

void Runner::reserve(const Operation& operation) {
  const auto& [input, output, block_bytes, overlap, order] = operation.operands;
  const Place place = operation.place;
  if (operation.packs_into_one_buffer) {
    std::byte* both = buffer(place, packed_output, std::max(input.bytes, output.bytes));
    const int blocks = in_place_offset(operation.collective, rank_);
    input_ = both + std::max(blocks, 0) * block_bytes;
    output_ = both + std::max(-blocks, 0) * block_bytes;
  } else {
    input_ = operation.packs_input ? buffer(place, packed_input, input.bytes) : input.data;
    output_ = operation.packs_output ? buffer(place, packed_output, output.bytes) : output.data;
  }
  // A GPU's folds read and write messages in pinned memory, so MPI never sees a device pointer.
  if (const Job& job = operation.job; job.program != nullptr && job.program->has_mail()) {
    mail_ = buffer(place == Place::device ? Place::pinned : Place::host, mail,
                   Mailbox::bytes_for(*job.program, job.slicing));
  }
}

void Runner::copy(Direction direction, const Side& side, std::byte* packed) const {
  const portable::StridedCopy what{direction, side.strides, side.data, packed};
  if (!operation_->device) {
    portable::run_on_host(what, workspace_->setting().threads);
    return;
  }
  if (direction == Direction::unpack && operation_->place == Place::pinned &&
      side.strides.contiguous() && workspace_->setting().shared_gpu) {
    portable::arch::queue_upload_out_of_turn(space_, side.data, packed, side.bytes);
  } else {
    portable::queue(space_, what);
  }
  if (direction == Direction::unpack || operation_->place != Place::device) {
    portable::arch::fence(space_, "portolan::collective");
  }
}

void Runner::begin(const Operation& operation, Blocking blocking) {
  operation_ = &operation;
  reserve(operation);
  if (operation.packs_input) copy(Direction::pack, operation.operands.input, input_);
  if (operation.job.program != nullptr) {
    executor_ = &workspace_->executor(operation.place);
    if (operation.pushes) {
      push_.emplace(operation, input_, output_, executor_->rings(), workspace_->device_folds());
    } else {
      executor_->begin(operation.job, input_, output_, mail_);
    }
  } else {
    executor_ = nullptr;
    library_ = {
        comm_,  rank_,   operation.collective,          operation.root, operation.job.arithmetic,
        input_, output_, operation.operands.block_bytes};
    library_.call(blocking == Blocking::yes ? nullptr : &request_);
  }
}

bool Runner::advance_exchange() {
  if (push_) {
    const Push::Progress progress = push_->advance();
    if (progress == Push::Progress::waiting) return false;
    push_.reset();
    if (progress == Push::Progress::done) return true;
    executor_->begin(operation_->job, input_, output_, mail_);
  }
  if (executor_ != nullptr) return executor_->advance();
  int done = 1;
  if (request_ != MPI_REQUEST_NULL) PORTOLAN_MPI(MPI_Test, &request_, &done, MPI_STATUS_IGNORE);
  if (done != 0) library_.finish();
  return done != 0;
}

bool Runner::advance() {
  if (!advance_exchange()) return false;
  const bool holds_it_already = operation_->collective == Collective::broadcast &&
                                operation_->operands.overlap == Overlap::in_place;
  if (operation_->packs_output && !holds_it_already) {
    copy(Direction::unpack, operation_->operands.output, output_);
  }
  return true;
}

}  // namespace portolan::comm::collective
