#include <vector>

#include <portolan/comm/core/agree.hpp>
#include <portolan/comm/transport/link.hpp>
#include <portolan/comm/window/layout.hpp>
#include <portolan/portable/arch/queue_copy.hpp>

namespace portolan::comm::transport {
namespace {

// Persistent requests that start together.
class Requests {
 public:
  Requests() = default;
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  ~Requests() {
    if (!mpi_is_running()) return;
    for (MPI_Request& request : requests_) {
      if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    }
  }

  MPI_Request* add() { return &requests_.emplace_back(MPI_REQUEST_NULL); }
  void start() {
    if (!requests_.empty()) PORTOLAN_MPI(MPI_Startall, count(), requests_.data());
  }
  void wait() { PORTOLAN_MPI(MPI_Waitall, count(), requests_.data(), MPI_STATUSES_IGNORE); }
  bool test() {
    int done = 0;
    PORTOLAN_MPI(MPI_Testall, count(), requests_.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(requests_.size()); }
  std::vector<MPI_Request> requests_;
};

class TwoSidedLink : public Link {
 public:
  TwoSidedLink(const Communicator& world, OwnedComm& comm, const MessageSizes& sizes, Place place,
               Place wire)
      : world_{world}, slots_{sizes}, wire_{wire, 2 * slots_.bytes} {
    if (place != wire) boxes_ = {place, wire_.size()};
    outbox_ = staged() ? boxes_.data() : wire_.data();
    inbox_ = outbox_ + slots_.bytes;
    out_offsets_ = in_offsets_ = slots_.offsets;
    for (const auto& [peer, bytes] : sizes) {
      const Layout& message = layouts_.emplace_back(Layout::of<std::byte>(bytes));
      std::byte* const out = wire_.data() + slots_.offsets.at(peer);
      PORTOLAN_MPI(MPI_Send_init, out, message.count(), message.type(), peer, 0, comm.get(),
                   sends_.add());
      PORTOLAN_MPI(MPI_Recv_init, out + slots_.bytes, message.count(), message.type(), peer, 0,
                   comm.get(), receives_.add());
    }
    comm_ = std::move(comm);
  }

  void expect() override { receives_.start(); }

  void send() override {
    if (staged()) {
      portable::arch::queue_copy(world_.space(), wire_.data(), outbox_, slots_.bytes);
      portable::arch::fence(world_.space(), "portolan::stage");
    }
    sends_.start();
  }

  void receive() override {
    if (world_.topology().crowded()) {
      world_.waiter().until([&] { return receives_.test() && sends_.test(); });
    } else {
      receives_.wait();
      sends_.wait();
    }
    if (staged())
      portable::arch::queue_copy(world_.space(), inbox_, wire_.data() + slots_.bytes, slots_.bytes);
  }

 private:
  [[nodiscard]] bool staged() const { return boxes_.size() != 0; }

  Communicator world_;
  OwnedComm comm_;
  Slots slots_;
  Buffer wire_;   // what MPI sees: the outgoing messages, then the incoming
  Buffer boxes_;  // what kernels see, if that differs
  std::vector<Layout> layouts_;
  Requests sends_;
  Requests receives_;
};

}  // namespace

Granted<Link> open_two_sided_link(const Communicator& world, const MessageSizes& sizes, Place place,
                                  Place wire) {
  if (wire == Place::device && !world.mpi_takes_device_pointers()) {
    return {.refusal = "this MPI does not take device pointers"};
  }
  OwnedComm comm = OwnedComm::duplicate(world.mpi());
  std::unique_ptr<Link> link;
  const auto failure = first_failure(
      world.mpi(), [&] { link = std::make_unique<TwoSidedLink>(world, comm, sizes, place, wire); });
  if (failure) return {.refusal = *failure};
  return {std::move(link)};
}

}  // namespace portolan::comm::transport
