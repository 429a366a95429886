#pragma once

#include <vector>

#include <portolan/bench/payload/region.hpp>
#include <portolan/comm/window/layout.hpp>

namespace portolan::bench::p2p {

struct LinkShape {
  payload::Memory memory = payload::Memory::host;
  std::size_t bytes = 0;     ///< of a message
  std::size_t messages = 1;  ///< in flight at once
  std::size_t buffers = 1;   ///< 1, which all messages use, or one for each
};

/// What one end of a link does with the payload.
enum class Role { send, receive, both };

/// One rank's end of a two-sided exchange, with OSU's sequences of calls.
class Link {
 public:
  /// Collective. Skips if the buffers do not fit.
  Link(const State& state, const LinkShape& shape);

  /// Turns to `peer`, which does the same with the opposite role: fills and poisons the buffers.
  /// Both pass the same `round`, and a new one each time.
  void prepare(int peer, Role role, std::uint64_t round);
  [[nodiscard]] std::size_t count_wrong() const;

  /// One message there and one back, the lower rank's first. The role is `both`.
  void ping_pong() const;
  /// All messages at once. A one-way burst ends with the receiver's acknowledgement.
  void burst();

 private:
  [[nodiscard]] std::size_t offset(std::size_t message) const {
    return shape_.buffers == 1 ? 0 : message * stride_;
  }

  MPI_Comm comm_;
  int rank_;
  LinkShape shape_;
  std::size_t stride_;
  comm::Layout layout_;
  payload::Region outgoing_;
  payload::Region incoming_;
  std::vector<MPI_Request> requests_;
  int peer_ = MPI_PROC_NULL;
  Role role_ = Role::both;
  std::uint64_t round_ = 0;
};

}  // namespace portolan::bench::p2p
