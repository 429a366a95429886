#include <portolan/comm/halo/exchanger.hpp>

#include <functional>
#include <utility>

#include <portolan/comm/core/agree.hpp>

namespace portolan::comm::halo_impl {
namespace {

using transport::Place;

transport::Granted<transport::Link> open_link(const Communicator& world,
                                              const transport::MessageSizes& sizes,
                                              HaloMethod method, bool on_device) {
  const Place host = on_device ? Place::pinned : Place::host;
  switch (method) {
    case HaloMethod::shared:
      return open_shared_link(world, sizes, host);
    case HaloMethod::single_copy:  // on a device nothing goes through the slots but sums
    case HaloMethod::ipc:
      return open_shared_link(world, sizes, on_device ? Place::device : Place::host);
    case HaloMethod::staged:
      return open_two_sided_link(world, sizes, on_device ? Place::device : Place::host,
                                 Place::pinned);
    case HaloMethod::device_mpi:
      return open_two_sided_link(world, sizes, Place::device, Place::device);
    case HaloMethod::post_start:
      return open_one_sided_link(world, sizes, host, transport::Synchronisation::post_start);
    case HaloMethod::fence:
      return open_one_sided_link(world, sizes, host, transport::Synchronisation::fence);
    default:
      return open_two_sided_link(world, sizes, host, host);
  }
}

}  // namespace

transport::Granted<Exchanger> Exchanger::open(const Communicator& world, const Layout& layout,
                                              Choice choice) {
  auto exchanger = std::make_unique<Exchanger>(world, layout, choice);
  std::optional<std::string> refusal = exchanger->connect(layout);
  if (!refusal) refusal = first_failure(world.mpi(), [&] { exchanger->build_tables(layout); });
  if (refusal) return {.refusal = *refusal};
  return {std::move(exchanger)};
}

Exchanger::Exchanger(const Communicator& world, const Layout& layout, Choice choice)
    : world_{world},
      choice_{choice},
      on_device_{layout.on_device()},
      fields_{layout.fields.size()} {
  for (const auto& [peer, bytes] : layout.message_bytes()) {
    const bool near = choice.near && world.topology().shares_node(peer);
    const auto method = peer == world.rank() ? std::nullopt : near ? choice.near : choice.far;
    routes_.push_back({peer, method.value_or(HaloMethod::self), bytes});
  }
}

Exchanger::~Exchanger() { await_kernels(); }

std::optional<std::string> Exchanger::connect(const Layout& layout) {
  bases_.resize(fields_);
  for (const std::optional<HaloMethod>& chosen : {choice_.far, choice_.near}) {
    if (!chosen) continue;
    const HaloMethod method = *chosen;
    transport::MessageSizes sizes;
    for (const Route& route : routes_) {
      if (route.method == method) sizes[route.rank] = route.bytes;
    }
    auto link = open_link(world_, sizes, method, on_device_);
    if (!link.value) return link.refusal;
    links_.push_back(std::move(link.value));
    bases_.resize(bases_.size() + 2);
    if (method != HaloMethod::single_copy) continue;

    auto direct = DirectReads::open(world_, layout, sizes, bases_.size());
    if (!direct.value) return direct.refusal;
    direct_ = std::move(direct.value);
    bases_.resize(bases_.size() + sizes.size() * fields_);
  }
  return std::nullopt;
}

void Exchanger::build_tables(const Layout& layout) {
  if (on_device_ && bases_.size() > max_bases) {
    throw std::length_error{"one launch cannot address so many fields of so many peers"};
  }
  std::map<int, Mailbox> mailboxes;
  auto base = static_cast<std::int32_t>(fields_);
  for (const auto& link : links_) {
    for (const auto& [peer, offset] : link->out_offsets()) {
      mailboxes[peer] = {base, offset, base + 1, link->in_offsets().at(peer)};
    }
    base += 2;
  }
  const auto tables = [&](Passes passes) {
    Tables made{.pack = {"portolan::Halo::pack", layout.walk(), std::move(passes.pack)}};
    // Copies to self fill the wait for messages, unless that would cost a launch of their own.
    if (MoveTable::works_inline(layout.walk(), passes.local)) {
      made.local = {"portolan::Halo::self", layout.walk(), std::move(passes.local)};
    } else {
      passes.unpack.insert(passes.unpack.end(), passes.local.begin(), passes.local.end());
    }
    made.unpack = {"portolan::Halo::unpack", layout.walk(), std::move(passes.unpack)};
    return made;
  };
  fill_ = tables(fill_passes(layout, mailboxes, {}));
  if (direct_) fill_directly_ = tables(fill_passes(layout, mailboxes, direct_->peer_fields()));
  if (layout.summable()) sum_ = tables(sum_passes(layout, mailboxes));
}

void Exchanger::await_kernels() const {
  if (on_device_) portable::arch::fence(world_.space(), "portolan::Halo");
}

void Exchanger::start(std::span<const Field> fields, Direction direction) {
  for (std::size_t f = 0; f < fields_; ++f) bases_[f] = fields[f].data();
  for (std::size_t l = 0; l < links_.size(); ++l) bases_[fields_ + 2 * l] = links_[l]->outbox();
  if (direction == Direction::sum) {
    running_ = &sum_;
  } else {
    running_ = direct_ && direct_->announce({bases_.data(), fields_}) ? &fill_directly_ : &fill_;
  }
  if (links_.empty()) return;

  const auto on_links = [&](void (transport::Link::*step)()) {
    for (const auto& link : links_) std::invoke(step, *link);
  };
  if (!on_device_) on_links(&transport::Link::expect);
  running_->pack.run(world_.space(), bases_);
  if (on_device_) {
    await_kernels();  // until now the device may have been unpacking the last round
    on_links(&transport::Link::expect);
    unpack_if_last();
  }
  on_links(&transport::Link::send);
}

// Ranks that share a GPU take turns on it. The last to pack keeps its turn if it queues its unpack
// before the others hear from it, which saves one context switch in three.
void Exchanger::unpack_if_last() {
  std::byte* const inbox = links_.size() == 1 && !direct_ ? links_.front()->early_inbox() : nullptr;
  if (inbox == nullptr) return;
  bases_[fields_ + 1] = inbox;
  std::exchange(running_, nullptr)->unpack.run(world_.space(), bases_);
}

void Exchanger::finish() {
  if (running_ == nullptr) return;
  running_->local.run(world_.space(), bases_);
  for (std::size_t l = 0; l < links_.size(); ++l) {
    links_[l]->receive();
    bases_[fields_ + 2 * l + 1] = links_[l]->inbox();
  }
  const bool directly = running_ == &fill_directly_;
  if (direct_ && running_ != &sum_) direct_->look_up(directly, bases_);
  running_->unpack.run(world_.space(), bases_);
  if (directly) {
    await_kernels();
    direct_->finish();
  }
}

}  // namespace portolan::comm::halo_impl
