#pragma once

#include <array>
#include <optional>

#include <portolan/comm/collective/library.hpp>
#include <portolan/comm/collective/operation.hpp>
#include <portolan/comm/collective/push.hpp>
#include <portolan/comm/collective/workspace.hpp>
#include <portolan/portable/strided_copy.hpp>

namespace portolan::comm::collective {

/// MPI's blocking collectives are its faster ones, but do not match its nonblocking ones.
enum class Blocking : bool { no, yes };

/// Takes one operation at a time through packing, exchange and unpacking.
class Runner {
 public:
  Runner(const Communicator& world, Workspace& workspace);

  /// Grows the buffers to what `operation` needs. None may be running.
  void reserve(const Operation& operation);

  /// `operation` must last until advance() returns true.
  void begin(const Operation& operation, Blocking blocking);
  /// Does what needs no waiting for other ranks. True when the output is complete.
  bool advance();

 private:
  enum Use { packed_input, packed_output, mail, uses };

  std::byte* buffer(transport::Place place, Use use, std::size_t bytes);
  void copy(portable::Direction direction, const Side& side, std::byte* packed) const;
  bool advance_exchange();

  MPI_Comm comm_;
  int rank_;
  portable::Space space_;
  Workspace* workspace_;
  std::array<std::array<transport::Buffer, uses>, 3> buffers_;  // by place

  const Operation* operation_ = nullptr;
  std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
  std::byte* mail_ = nullptr;
  std::optional<Push> push_;
  Executor* executor_ = nullptr;  // null while the MPI library does the work
  LibraryCall library_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace portolan::comm::collective
