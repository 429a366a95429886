#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <portolan/comm/collective/program.hpp>
#include <portolan/comm/collective/slicing.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::collective {

/// The messages of a running program. Receives are posted, and sends stay in flight, several
/// rounds away from the current one, so the network works while the kernels do.
class Mailbox {
 public:
  explicit Mailbox(MPI_Comm comm) : comm_{comm} {}

  /// The size of the memory that open() needs.
  static std::size_t bytes_for(const Program& program, const Slicing& slicing);

  /// `program` and `memory` must last until flushed() returns true. Unless `output` is null, what
  /// is to be copied there arrives in place, rounds before its turn.
  void open(const Program& program, const Slicing& slicing, std::byte* memory, std::byte* output);

  /// Makes `round` the current one if the sends that last used its boxes have left.
  bool try_open_round(std::size_t round);
  void close_round();
  bool flushed();

  [[nodiscard]] std::byte* inbox(int box) const { return inbox_of(round_, box); }
  [[nodiscard]] std::byte* outbox(int box) const {
    return box_of(round_, program_->incoming.size() + box);
  }
  bool arrived(int message);
  /// Sends `data`, which must stay as it is until flushed(), or else the message's outbox.
  void send(int message, const std::byte* data = nullptr);

 private:
  static constexpr std::size_t rounds_in_flight = 4;

  [[nodiscard]] std::byte* box_of(std::size_t round, std::size_t box) const;
  [[nodiscard]] std::byte* inbox_of(std::size_t round, int box) const;
  void post_receives(std::size_t round);

  MPI_Comm comm_;
  const Program* program_ = nullptr;
  Slicing slicing_;
  std::byte* memory_ = nullptr;
  std::byte* output_ = nullptr;
  std::size_t round_ = 0;
  std::array<std::vector<MPI_Request>, rounds_in_flight> receives_;
  std::array<std::vector<MPI_Request>, rounds_in_flight> sends_;
};

}  // namespace portolan::comm::collective
