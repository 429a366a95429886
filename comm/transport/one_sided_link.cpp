#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

#include <portolan/comm/core/agree.hpp>
#include <portolan/comm/transport/link.hpp>
#include <portolan/comm/window/epoch.hpp>
#include <portolan/comm/window/room.hpp>

namespace portolan::comm::transport {
namespace {

std::vector<int> peers_of(const MessageSizes& sizes) {
  std::vector<int> peers;
  for (const auto& [peer, size] : sizes) peers.push_back(peer);
  return peers;
}

// The inbox is the window. Subclasses open and close the epochs.
class OneSidedLink : public Link {
 public:
  OneSidedLink(const Communicator& world, const MessageSizes& sizes)
      : slots_{sizes},
        window_{world.mpi(), {.bytes = slots_.bytes + alignment, .hints = {{"no_locks", "true"}}}} {
    // MPI promises no alignment, so the messages start where each rank's part is aligned.
    const auto address = reinterpret_cast<std::uintptr_t>(window_.local().data());
    out_offsets_ = slots_.offsets;
    for (auto& [peer, offset] : slots_.offsets)
      offset += static_cast<std::ptrdiff_t>(round_up(address, alignment) - address);
    inbox_ = window_.local().data();
    in_offsets_ = slots_.offsets;
    for (const auto& [peer, offset] : slots_.at_peers(world.mpi(), std::identity{})) {
      puts_.push_back({.from = out_offsets_.at(peer),
                       .message = Layout::of<std::byte>(sizes.at(peer)),
                       .to = {peer, static_cast<std::size_t>(offset)}});
    }
  }

  // The part of opening that one rank alone can fail at.
  void allocate(Place place) {
    buffer_ = {place, slots_.bytes};
    outbox_ = buffer_.data();
    if (place != Place::pinned) return;
    pinned_ = portable::arch::pin(inbox_, window_.local().size());
    if (!pinned_) throw std::runtime_error{"the GPU refused to map the window's memory"};
  }

 protected:
  [[nodiscard]] const Window& window() const { return window_; }
  void put_all(const Access& epoch) const {
    for (const Put& put : puts_) epoch.put(outbox_ + put.from, put.message, put.to);
  }

 private:
  static constexpr std::size_t alignment = 128;
  struct Put {
    std::ptrdiff_t from;
    Layout message;
    Target to;
  };

  Slots slots_;
  Window window_;
  portable::arch::Block pinned_ = portable::arch::no_block();
  Buffer buffer_;
  std::vector<Put> puts_;
};

class PostStartLink : public OneSidedLink {
 public:
  PostStartLink(const Communicator& world, const MessageSizes& sizes)
      : OneSidedLink{world, sizes}, peers_{world.mpi(), peers_of(sizes)}, waiter_{world.waiter()} {}
  ~PostStartLink() noexcept override = default;

  void expect() override { exposure_.emplace(window(), peers_); }
  void send() override { put_all(access_.emplace(window(), peers_)); }
  void receive() override {
    access_.value().close();
    waiter_.until([&] { return exposure_.value().try_close(); });
  }

 private:
  Group peers_;
  Waiter waiter_;
  std::optional<ExposureEpoch> exposure_;
  std::optional<AccessEpoch> access_;
};

class FenceLink : public OneSidedLink {
 public:
  using OneSidedLink::OneSidedLink;
  ~FenceLink() noexcept override = default;

  void send() override { put_all(epoch_.emplace(window())); }
  void receive() override { epoch_.value().close(); }

 private:
  std::optional<FenceEpoch> epoch_;
};

}  // namespace

Granted<Link> open_one_sided_link(const Communicator& world, const MessageSizes& sizes, Place place,
                                  Synchronisation synchronisation) {
  // MPI puts the windows of a node's ranks in shared memory.
  const std::vector<std::size_t> parts =
      all_gather(world.topology().node_comm(), Slots{sizes}.bytes);
  if (const auto lack = first_message(
          world.mpi(), lack_of_room(std::reduce(parts.begin(), parts.end()), parts.size()))) {
    return {.refusal = *lack};
  }
  std::unique_ptr<OneSidedLink> link;
  try {
    if (synchronisation == Synchronisation::fence) {
      link = std::make_unique<FenceLink>(world, sizes);
    } else {
      link = std::make_unique<PostStartLink>(world, sizes);
    }
  } catch (const WindowError& error) {
    return {.refusal = error.what()};
  }
  if (const auto failure = first_failure(world.mpi(), [&] { link->allocate(place); }))
    return {.refusal = *failure};
  return {std::move(link)};
}

}  // namespace portolan::comm::transport
