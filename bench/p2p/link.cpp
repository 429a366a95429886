#include <portolan/bench/p2p/link.hpp>

#include <portolan/bench/payload/account.hpp>
#include <portolan/bench/payload/values.hpp>

namespace portolan::bench::p2p {
namespace {

constexpr int data_tag = 1;
constexpr int acknowledgement_tag = 2;

/// Skips what cannot run. Gives the distance between buffers: whole cache lines, so that no two
/// share one.
std::size_t admit(const State& state, const LinkShape& shape) {
  payload::skip_if_empty_on_device(state);
  constexpr std::size_t line = 64;
  const std::size_t stride = (shape.bytes + line - 1) / line * line;
  payload::needs_regions(state, shape.memory,
                         2 * static_cast<double>(stride) * static_cast<double>(shape.buffers));
  return stride;
}

}  // namespace

Link::Link(const State& state, const LinkShape& shape)
    : comm_{state.comm()},
      rank_{state.rank()},
      shape_{shape},
      stride_{admit(state, shape)},
      layout_{comm::Layout::of<std::byte>(shape.bytes)},
      outgoing_{shape.memory, stride_ * shape.buffers},
      incoming_{shape.memory, stride_ * shape.buffers},
      requests_(2 * shape.messages) {}

void Link::prepare(int peer, Role role, std::uint64_t round) {
  peer_ = peer;
  role_ = role;
  round_ = round;
  if (role != Role::receive) {
    for (std::size_t b = 0; b < shape_.buffers; ++b) {
      payload::fill(outgoing_.view().subspan(offset(b), shape_.bytes), payload::Element::byte,
                    {rank_, b, round});
    }
    outgoing_.upload();
  }
  if (role != Role::send) {
    payload::poison(incoming_.view());
    incoming_.upload();
  }
}

std::size_t Link::count_wrong() const {
  if (role_ == Role::send) return 0;
  incoming_.download();
  std::size_t wrong = 0;
  for (std::size_t b = 0; b < shape_.buffers; ++b) {
    wrong += payload::count_wrong(incoming_.view().subspan(offset(b), shape_.bytes),
                                  {.arrivals = {{peer_, b, round_}}});
  }
  return wrong;
}

void Link::ping_pong() const {
  const auto send = [&] {
    PORTOLAN_MPI(MPI_Send, outgoing_.data(), layout_.count(), layout_.type(), peer_, data_tag,
                 comm_);
  };
  if (rank_ < peer_) send();
  PORTOLAN_MPI(MPI_Recv, incoming_.data(), layout_.count(), layout_.type(), peer_, data_tag, comm_,
               MPI_STATUS_IGNORE);
  if (rank_ > peer_) send();
}

void Link::burst() {
  int pending = 0;
  for (std::size_t m = 0; role_ != Role::send && m < shape_.messages; ++m) {
    PORTOLAN_MPI(MPI_Irecv, incoming_.data() + offset(m), layout_.count(), layout_.type(), peer_,
                 data_tag, comm_, &requests_[pending++]);
  }
  for (std::size_t m = 0; role_ != Role::receive && m < shape_.messages; ++m) {
    PORTOLAN_MPI(MPI_Isend, outgoing_.data() + offset(m), layout_.count(), layout_.type(), peer_,
                 data_tag, comm_, &requests_[pending++]);
  }
  PORTOLAN_MPI(MPI_Waitall, pending, requests_.data(), MPI_STATUSES_IGNORE);
  char word = 0;
  if (role_ == Role::send) {
    PORTOLAN_MPI(MPI_Recv, &word, 1, MPI_CHAR, peer_, acknowledgement_tag, comm_,
                 MPI_STATUS_IGNORE);
  } else if (role_ == Role::receive) {
    PORTOLAN_MPI(MPI_Send, &word, 1, MPI_CHAR, peer_, acknowledgement_tag, comm_);
  }
}

}  // namespace portolan::bench::p2p
