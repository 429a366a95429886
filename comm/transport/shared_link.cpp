// Each rank's inbox exists twice, and rounds alternate between the two. A peer can fill an inbox
// again only after it has received the round in between, which its owner sent after reading that
// inbox. So nobody waits for room, and the flag that says "sent" is the only one.
#include <algorithm>
#include <cstdint>
#include <utility>

#include <portolan/comm/transport/link.hpp>
#include <portolan/comm/transport/signal.hpp>

namespace portolan::comm::transport {
namespace {

class SharedLink : public Link {
 public:
  // Host inboxes follow the flag in `host`; device inboxes are in `device`.
  SharedLink(const Communicator& world, const MessageSizes& sizes, std::size_t stride, Segment host,
             Segment device)
      : host_{std::move(host)},
        device_{std::move(device)},
        stride_{stride},
        signal_{host_, world.topology().seat().rank_in_node, ranks_in_node(world.topology(), sizes),
                world.waiter()} {
    const auto seat = [&](int rank) { return world.topology().seat(rank).rank_in_node; };
    const auto inboxes = [&](int rank) {
      return device_ ? device_.part(seat(rank)) : host_.part(seat(rank)) + sizeof(Flag);
    };
    const Slots slots{sizes};
    first_ = outbox_ = inbox_ = inboxes(world.rank());
    in_offsets_ = slots.offsets;
    out_offsets_ = slots.at_peers(world.topology().node_comm(), seat);
    for (auto& [peer, offset] : out_offsets_) {
      offset +=
          reinterpret_cast<std::intptr_t>(inboxes(peer)) - reinterpret_cast<std::intptr_t>(first_);
    }
  }

  // A round's inbox and outbox start at the same place; only their offsets differ.
  [[nodiscard]] std::byte* early_inbox() const override {
    return signal_.peers_reached(signal_.rounds() + 1) ? outbox_ : nullptr;
  }

  void send() override {
    signal_.raise();
    inbox_ = std::exchange(outbox_, first_ + signal_.rounds() % 2 * stride_);
  }

  void receive() override { signal_.await_peers(); }

 private:
  Segment host_;
  Segment device_;
  std::size_t stride_;
  Signal signal_;
  std::byte* first_ = nullptr;
};

}  // namespace

Granted<Link> open_shared_link(const Communicator& world, const MessageSizes& sizes, Place place) {
  // One stride for the whole node lets one pointer switch all outboxes.
  const std::size_t mine = Slots{sizes}.bytes;
  const std::size_t stride = std::ranges::max(all_gather(world.topology().node_comm(), mine));
  const std::size_t bytes = stride + mine;
  const bool ipc = place == Place::device;

  Segment host =
      world.share_everywhere(ipc ? Place::host : place, sizeof(Flag) + (ipc ? 0 : bytes));
  if (!host) return {.refusal = host.refusal()};
  Segment device = ipc ? world.share_everywhere(place, bytes) : Segment{};
  if (ipc && !device) return {.refusal = device.refusal()};
  return {std::make_unique<SharedLink>(world, sizes, stride, std::move(host), std::move(device))};
}

}  // namespace portolan::comm::transport
