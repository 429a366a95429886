#include <portolan/bench/collective/workload.hpp>

#include <portolan/comm/collective/library.hpp>
#include <portolan/comm/collective/program.hpp>
#include <portolan/comm/collectives.hpp>
#include <portolan/comm/schedule/check.hpp>

namespace portolan::bench {
namespace {

using comm::Collective;
using comm::collective::LibraryCall;

/// Calls the library's function for `what`, in the form whose names start with `prefix`.
#define PORTOLAN_CALL_COLLECTIVE(prefix)                                                    \
  switch (const comm::Reduction op = what.arithmetic.reduction; what.collective) {          \
    case Collective::broadcast:                                                             \
      return comm::prefix##broadcast(world, in, out, comm::Root{what.root}, what.options);  \
    case Collective::reduce:                                                                \
      return comm::prefix##reduce(world, in, out, op, comm::Root{what.root}, what.options); \
    case Collective::allreduce:                                                             \
      return comm::prefix##allreduce(world, in, out, op, what.options);                     \
    case Collective::allgather:                                                             \
      return comm::prefix##allgather(world, in, out, what.options);                         \
    case Collective::reduce_scatter:                                                        \
      return comm::prefix##reduce_scatter(world, in, out, op, what.options);                \
    default:                                                                                \
      return comm::prefix##alltoall(world, in, out, what.options);                          \
  }

template <class View>
struct LibraryCalls {
  const comm::Communicator& world;
  CollectiveCase what;
  View in;
  View out;

  void block() const { PORTOLAN_CALL_COLLECTIVE() }
  [[nodiscard]] comm::CollectiveRequest start() const { PORTOLAN_CALL_COLLECTIVE(start_) }
  [[nodiscard]] comm::CollectivePlan plan() const { PORTOLAN_CALL_COLLECTIVE(plan_) }
};

#undef PORTOLAN_CALL_COLLECTIVE

}  // namespace

std::shared_ptr<const comm::Communicator> make_communicator(MPI_Comm comm) {
  return std::make_shared<comm::Communicator>(comm);
}

std::optional<std::string> why_not(const comm::Communicator& world, const CollectiveCase& what) {
  if (what.root >= world.size()) {
    return "root " + std::to_string(what.root) + " is not one of the " +
           std::to_string(world.size()) + " ranks";
  }
  try {
    if (const comm::Schedule* schedule = what.options.schedule) {
      check_fits(*schedule, what.collective, world.size(), what.root);
    }
  } catch (const comm::ScheduleError& error) {
    return error.what();
  }
  if (what.method == CollectiveMethod::library) return std::nullopt;
  if (!LibraryCall::can_count(what.collective, what.block_bytes(), what.arithmetic.number)) {
    return "MPI counts in an int, and this size is beyond that";
  }
  if (what.method == CollectiveMethod::mpi) return std::nullopt;
  if (!world.mpi_takes_device_pointers()) return "needs a GPU and an MPI that takes its pointers";
  if (!what.in_place || what.stride > 1) return "MPI broadcasts contiguous device memory in place";
  return std::nullopt;
}

CollectiveWorkload::CollectiveWorkload(const comm::Communicator& world, const CollectiveCase& what)
    : what_{what},
      rank_{world.rank()},
      ranks_{world.size()},
      pattern_{{what.arithmetic.number,
                reduces(what.collective) ? what.arithmetic.reduction : comm::Max{}},
               ranks_} {
  constexpr auto place = comm::transport::Place::device;
  const Collective collective = what.collective;
  const std::size_t span = what.block_bytes() * what.stride;
  if (what.in_place) {
    input_memory_ = {place, span * what.blocks(ranks_)};
    const int offset = comm::collective::in_place_offset(collective, rank_);
    input_ = input_memory_.data() + std::max(offset, 0) * span;
    output_ = input_memory_.data() + std::max(-offset, 0) * span;
  } else {
    input_memory_ = {place, span * input_blocks(collective, ranks_)};
    output_memory_ = {place, span * output_blocks(collective, ranks_)};
    input_ = input_memory_.data();
    output_ = output_memory_.data();
  }

  const bool mpi_can_reach_it = !portable::arch::on_gpu && what.stride == 1;
  if (what.method == CollectiveMethod::mpi_device ||
      (what.method == CollectiveMethod::mpi && mpi_can_reach_it)) {
    bind_mpi(world);
    return;
  }
  if (what.method == CollectiveMethod::mpi) {
    what_.options = {.transport = comm::CollectiveTransport::mpi};
    if (what.form == CallForm::blocking) what_.form = CallForm::plan;
  }
  portable::with_type(what.arithmetic.number, [&]<class T>(T) { bind_library<T>(world); });
}

/// Nothing but MPI's call is left for the timed part.
void CollectiveWorkload::bind_mpi(const comm::Communicator& world) {
  const Collective collective = what_.collective;
  const LibraryCall call{world.mpi(),
                         rank_,
                         collective,
                         what_.root,
                         what_.arithmetic,
                         has_input(collective, rank_, what_.root) ? input_ : nullptr,
                         has_output(collective, rank_, what_.root) ? output_ : nullptr,
                         what_.block_bytes()};
  run_ = [call, blocks = what_.form != CallForm::request] {
    MPI_Request request = MPI_REQUEST_NULL;
    call.call(blocks ? nullptr : &request);
    if (!blocks) PORTOLAN_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
    call.finish();
  };
}

template <class T>
void CollectiveWorkload::bind_library(const comm::Communicator& world) {
  using View = Kokkos::View<T*, Kokkos::LayoutStride, portable::Memory, Kokkos::MemoryUnmanaged>;
  const auto view = [this](std::byte* data, int blocks) {
    return View{reinterpret_cast<T*>(data),
                Kokkos::LayoutStride{what_.count * blocks, what_.stride}};
  };
  const LibraryCalls<View> calls{world, what_, view(input_, input_blocks(what_.collective, ranks_)),
                                 view(output_, output_blocks(what_.collective, ranks_))};
  const auto call = comm::collective::call_of(what_.collective, calls.in, calls.out,
                                              comm::Root{what_.root}, what_.arithmetic.reduction);
  choice_ = comm::collective::choice_for(world, call, what_.options, what_.form);
  if (what_.form == CallForm::plan) {
    PORTOLAN_MPI(MPI_Barrier, world.mpi());
    const double start = MPI_Wtime();
    const comm::CollectivePlan plan = calls.plan();
    if (what_.method == CollectiveMethod::library) plan_seconds_ = MPI_Wtime() - start;
    choice_ = plan.choice();
    run_ = [plan] { plan.run(); };
  } else if (what_.form == CallForm::blocking) {
    run_ = [calls] { calls.block(); };
  } else {
    run_ = [calls] { calls.start().wait(); };
  }
}

Elements CollectiveWorkload::block(std::byte* first, int index) const {
  return {first + index * what_.block_bytes() * what_.stride, what_.count, what_.stride};
}

void CollectiveWorkload::refresh() {
  pattern_.next_round();
  if (!has_input(what_.collective, rank_, what_.root)) return;
  for (int index = 0; index < input_blocks(what_.collective, ranks_); ++index) {
    pattern_.fill(block(input_, index), rank_, index);
  }
  portable::arch::fence(portable::Space{}, "collective::refresh");
}

std::size_t CollectiveWorkload::count_wrong() const {
  const Collective collective = what_.collective;
  if (!has_output(collective, rank_, what_.root)) return 0;
  const int sent_as = input_blocks(collective, ranks_) > 1 ? rank_ : 0;
  std::size_t wrong = 0;
  for (int index = 0; index < output_blocks(collective, ranks_); ++index) {
    int sender = collective == Collective::broadcast ? what_.root : index;
    if (reduces(collective)) sender = pattern_.all_ranks();
    wrong += pattern_.count_wrong(block(output_, index), sender, sent_as);
  }
  return wrong;
}

}  // namespace portolan::bench
