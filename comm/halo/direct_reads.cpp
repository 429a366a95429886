#include <portolan/comm/halo/direct_reads.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace portolan::comm::halo_impl {

transport::Granted<DirectReads> DirectReads::open(const Communicator& world, const Layout& layout,
                                                  const transport::MessageSizes& peers,
                                                  std::size_t first_base) {
  transport::Segment notices = world.share_everywhere(
      transport::Place::host, sizeof(transport::Flag) + 2 * layout.fields.size() * sizeof(Locator));
  if (!notices) return {.refusal = notices.refusal()};
  return {std::make_unique<DirectReads>(world, layout, peers, first_base, std::move(notices))};
}

DirectReads::DirectReads(const Communicator& world, const Layout& layout,
                         const transport::MessageSizes& peers, std::size_t first_base,
                         transport::Segment notices)
    : directory_{world.cached<FieldMemory::Directory>()},
      notices_{std::move(notices)},
      me_{world.topology().seat().rank_in_node},
      peers_{transport::ranks_in_node(world.topology(), peers)},
      done_{notices_, me_, peers_, world.waiter()},
      fields_{layout.fields.size()},
      first_base_{first_base} {
  for (const auto& [peer, bytes] : peers) {
    peer_fields_[peer].first_base = std::exchange(first_base, first_base + fields_);
  }
  for (const FieldShape& field : layout.fields) {
    const std::vector<PerAxis> strides = all_gather(world.topology().node_comm(), field.strides);
    for (auto& [peer, theirs] : peer_fields_)
      theirs.strides.push_back(strides[world.topology().seat(peer).rank_in_node]);
  }
}

std::span<Locator> DirectReads::notice(int rank_in_node) const {
  auto* const both =
      reinterpret_cast<Locator*>(notices_.part(rank_in_node) + sizeof(transport::Flag));
  return {both + parity_ * fields_, fields_};
}

bool DirectReads::announce(std::span<std::byte* const> fields) {
  parity_ ^= 1U;
  const bool shared = std::ranges::all_of(
      fields, [&](const std::byte* field) { return directory_.locate(field).field != 0; });
  const std::span<Locator> mine = notice(me_);
  for (std::size_t f = 0; f < fields_; ++f) {
    // An unchanged notice stays in the peers' caches.
    const Locator locator = shared ? directory_.locate(fields[f]) : Locator{};
    if (mine[f] != locator) mine[f] = locator;
  }
  return shared;
}

void DirectReads::look_up(bool shared, std::span<std::byte*> bases) const {
  std::size_t base = first_base_;
  for (const int peer : peers_) {
    for (const Locator& locator : notice(peer)) {
      bases[base] = directory_.resolve(locator, peer);
      if ((bases[base++] != nullptr) != shared) {
        throw std::invalid_argument{
            "Halo: one rank exchanges SharedFields while its neighbour exchanges plain Views"};
      }
    }
  }
}

}  // namespace portolan::comm::halo_impl
