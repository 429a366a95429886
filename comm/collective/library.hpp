#pragma once
// The MPI library's own collectives. This header needs no Kokkos.

#include <cstddef>

#include <portolan/comm/collective/options.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::collective {

/// One collective on packed host memory.
class LibraryCall {
 public:
  /// MPI counts a block's elements, or its bytes where it does not reduce, in an int.
  static bool can_count(Collective collective, std::size_t block_bytes, portable::Number number);

  LibraryCall() = default;
  /// `input` and `output` are null where this rank has none, and otherwise either apart or in
  /// place. The block must be one that MPI can count.
  LibraryCall(MPI_Comm comm, int rank, Collective collective, int root,
              portable::Arithmetic arithmetic, const std::byte* input, std::byte* output,
              std::size_t block_bytes);

  /// Blocks, unless it is given a request. All ranks must do the one or the other.
  void call(MPI_Request* request = nullptr) const;
  /// Puts in place what MPI leaves elsewhere; to be called once the call has completed.
  void finish() const;

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  Collective collective_ = Collective::broadcast;
  int root_ = 0;
  int count_ = 0;
  MPI_Datatype type_ = MPI_BYTE;
  MPI_Op op_ = MPI_OP_NULL;
  const void* send_ = nullptr;
  void* receive_ = nullptr;
  std::byte* output_ = nullptr;
  std::size_t bytes_to_move_ = 0;  // from receive_ to output_
};

}  // namespace portolan::comm::collective
