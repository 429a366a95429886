#pragma once
// The moves of an exchange. Field number f is base pointer f. Needs neither MPI nor Kokkos.

#include <cstdint>
#include <map>
#include <vector>

#include <portolan/comm/halo/layout.hpp>

namespace portolan::comm::halo_impl {

/// Where the messages to and from a peer start.
struct Mailbox {
  std::int32_t out_base = 0;
  std::int64_t out_offset = 0;
  std::int32_t in_base = 0;
  std::int64_t in_offset = 0;
};

/// A peer's own fields, where we can read them: field f is base pointer `first_base` + f.
struct PeerFields {
  std::size_t first_base = 0;
  std::vector<PerAxis> strides;
};

struct Passes {
  std::vector<Move> pack;
  std::vector<Move> local;  ///< from this rank to itself; independent of the other two
  std::vector<Move> unpack;
};

/// Fills ghosts. From the peers in `readable`, what lies in long runs is copied once, in `unpack`.
Passes fill_passes(const Layout& layout, const std::map<int, Mailbox>& mailboxes,
                   const std::map<int, PeerFields>& readable);

/// Adds ghosts to their owners. Each cell takes its terms in one fixed order, whatever the route.
Passes sum_passes(const Layout& layout, const std::map<int, Mailbox>& mailboxes);

/// `pack` saves all ghosts and rims at the base pointer after the fields', and `unpack` restores
/// them. They take twice the bytes of all messages.
Passes stash_passes(const Layout& layout);

}  // namespace portolan::comm::halo_impl
