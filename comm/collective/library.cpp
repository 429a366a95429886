#include <portolan/comm/collective/library.hpp>

#include <array>
#include <climits>
#include <cstring>

#include <portolan/comm/collective/program.hpp>
#include <portolan/comm/window/layout.hpp>

namespace portolan::comm::collective {
namespace {

std::size_t count_of(Collective collective, std::size_t block_bytes, portable::Number number) {
  return reduces(collective) ? block_bytes / portable::size_of(number) : block_bytes;
}

MPI_Datatype type_of(portable::Number number) {
  return portable::with_type(number, []<class T>(T) { return predefined_type<T>(); });
}

MPI_Op op_of(Reduction reduction) {
  static const std::array<MPI_Op, 4> ops{MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX};
  return ops.at(static_cast<std::size_t>(reduction));
}

}  // namespace

bool LibraryCall::can_count(Collective collective, std::size_t block_bytes,
                            portable::Number number) {
  return count_of(collective, block_bytes, number) <= INT_MAX;
}

LibraryCall::LibraryCall(MPI_Comm comm, int rank, Collective collective, int root,
                         portable::Arithmetic arithmetic, const std::byte* input, std::byte* output,
                         std::size_t block_bytes)
    : comm_{comm},
      collective_{collective},
      root_{root},
      count_{static_cast<int>(count_of(collective, block_bytes, arithmetic.number))},
      type_{reduces(collective) ? type_of(arithmetic.number) : MPI_BYTE},
      op_{op_of(arithmetic.reduction)},
      send_{input},
      receive_{output},
      output_{output} {
  if (input == nullptr || output == nullptr) return;
  const bool in_place = input - output == in_place_offset(collective, rank) *
                                              static_cast<std::ptrdiff_t>(block_bytes);
  if (in_place) send_ = MPI_IN_PLACE;
  // MPI broadcasts within one buffer, and in place it scatters into the first block.
  if (collective == Collective::broadcast ||
      (collective == Collective::reduce_scatter && in_place)) {
    receive_ = const_cast<std::byte*>(input);
    if (input != output) bytes_to_move_ = block_bytes;
  }
}

void LibraryCall::call(MPI_Request* request) const {
#define PORTOLAN_MPI_EITHER(blocking, immediate, ...)      \
  request == nullptr ? PORTOLAN_MPI(blocking, __VA_ARGS__) \
                     : PORTOLAN_MPI(immediate, __VA_ARGS__, request)
  switch (collective_) {
    case Collective::broadcast:
      return PORTOLAN_MPI_EITHER(MPI_Bcast, MPI_Ibcast, receive_, count_, type_, root_, comm_);
    case Collective::reduce:
      return PORTOLAN_MPI_EITHER(MPI_Reduce, MPI_Ireduce, send_, receive_, count_, type_, op_,
                                 root_, comm_);
    case Collective::allreduce:
      return PORTOLAN_MPI_EITHER(MPI_Allreduce, MPI_Iallreduce, send_, receive_, count_, type_, op_,
                                 comm_);
    case Collective::allgather:
      return PORTOLAN_MPI_EITHER(MPI_Allgather, MPI_Iallgather, send_, count_, type_, receive_,
                                 count_, type_, comm_);
    case Collective::reduce_scatter:
      return PORTOLAN_MPI_EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, send_,
                                 receive_, count_, type_, op_, comm_);
    case Collective::alltoall:
      return PORTOLAN_MPI_EITHER(MPI_Alltoall, MPI_Ialltoall, send_, count_, type_, receive_,
                                 count_, type_, comm_);
  }
#undef PORTOLAN_MPI_EITHER
}

void LibraryCall::finish() const {
  if (bytes_to_move_ > 0) std::memcpy(output_, receive_, bytes_to_move_);
}

}  // namespace portolan::comm::collective
