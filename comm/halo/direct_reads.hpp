#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <portolan/comm/halo/field_memory.hpp>
#include <portolan/comm/halo/passes.hpp>
#include <portolan/comm/transport/link.hpp>
#include <portolan/comm/transport/signal.hpp>

namespace portolan::comm::halo_impl {

/// What the single copy adds to a shared link: ranks tell their peers which SharedFields they are
/// exchanging, and later that they have finished reading the peers'.
class DirectReads {
 public:
  /// Collective. The fields of `peers`, ranks on this node, take base pointers from `first_base`
  /// on.
  static transport::Granted<DirectReads> open(const Communicator& world, const Layout& layout,
                                              const transport::MessageSizes& peers,
                                              std::size_t first_base);
  DirectReads(const Communicator& world, const Layout& layout, const transport::MessageSizes& peers,
              std::size_t first_base, transport::Segment notices);

  [[nodiscard]] const std::map<int, PeerFields>& peer_fields() const { return peer_fields_; }

  /// Before the link sends. Returns whether all `fields` are shared; if not, the round goes through
  /// the link alone.
  bool announce(std::span<std::byte* const> fields);
  /// After the link has received. Sets the peers' base pointers. Throws std::invalid_argument if a
  /// peer's announce() did not return `shared` too.
  void look_up(bool shared, std::span<std::byte*> bases) const;
  /// After reading. Returns when no peer reads the caller's fields any more.
  void finish() {
    done_.raise();
    done_.await_peers();
  }

 private:
  /// Like a link's inboxes, notices exist twice, so that a peer may be one round ahead.
  [[nodiscard]] std::span<Locator> notice(int rank_in_node) const;

  const FieldMemory::Directory& directory_;
  transport::Segment notices_;
  int me_;
  std::vector<int> peers_;
  transport::Signal done_;
  std::size_t fields_;
  std::size_t first_base_;
  std::size_t parity_ = 0;
  std::map<int, PeerFields> peer_fields_;
};

}  // namespace portolan::comm::halo_impl
