#include <portolan/comm/halo/passes.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace portolan::comm::halo_impl {
namespace {

// A CPU that reads short runs from a peer's field pulls a cache line across for each of them, and
// fights for it with the peer, which is writing the ghosts next door. Those go through the slots.
constexpr std::int64_t least_direct_run = 256;

// The moves of one field.
class FieldMoves {
 public:
  FieldMoves(const Layout& layout, std::size_t field) : layout_{layout}, field_{field} {}

  [[nodiscard]] Region own(const Box3& box) const {
    return layout_.region(field_, layout_.fields[field_].strides, box);
  }
  void copy(std::vector<Move>& moves, const Box3& box, const Region& to, const Region& from) const {
    add_moves(moves, layout_.walk(), layout_.fields[field_].copy, layout_.block(field_, box), to,
              {&from, 1});
  }
  void add(std::vector<Move>& moves, const Box3& box, const std::vector<Region>& terms) const {
    if (terms.empty()) return;
    add_moves(moves, layout_.walk(), layout_.fields[field_].add, layout_.block(field_, box),
              own(box), terms);
  }

  // Both ends of a contact get the same answer.
  [[nodiscard]] bool worth_reading_directly(const Box3& box) const {
    const Block block = layout_.block(field_, box);
    std::int64_t run = block.element_bytes;
    for (const std::size_t axis : block.order) {
      run *= block.extents[axis];
      if (axis < layout_.pattern.dimensions()) break;
    }
    return layout_.on_device() || run >= least_direct_run;
  }

  // Takes this field's block for each contact with a peer from the front of the peer's messages.
  struct Slots {
    std::vector<Region> out;
    std::vector<Region> in;
  };
  Slots take_slots(std::map<int, Mailbox>& mailboxes) const {
    const std::vector<Contact>& contacts = layout_.pattern.contacts();
    Slots slots{std::vector<Region>(contacts.size()), std::vector<Region>(contacts.size())};
    const auto take = [&](std::size_t c, std::int32_t base, std::int64_t& offset) {
      const Block block = layout_.block(field_, contacts[c].rim);
      return block.packed(base, std::exchange(offset, offset + padded_bytes(block)));
    };
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const std::size_t r = contacts.size() - 1 - c;
      if (const auto it = mailboxes.find(contacts[c].rank); it != mailboxes.end()) {
        slots.out[c] = take(c, it->second.out_base, it->second.out_offset);
      }
      if (const auto it = mailboxes.find(contacts[r].rank); it != mailboxes.end()) {
        slots.in[r] = take(r, it->second.in_base, it->second.in_offset);
      }
    }
    return slots;
  }

 private:
  const Layout& layout_;
  std::size_t field_;
};

// Makes a pass one sweep through each field. The two strided faces share cache lines and pages, and
// their tiles then follow one another. Chains have one target, so they stay together.
void sweep(std::vector<Move>& moves, Move::Side Move::* field) {
  std::ranges::stable_sort(moves, {}, [&](const Move& move) {
    return std::pair{(move.*field).base, (move.*field).offset};
  });
}

Passes swept(Passes passes) {
  sweep(passes.pack, &Move::from);
  sweep(passes.local, &Move::to);
  sweep(passes.unpack, &Move::to);
  return passes;
}

// The owned cells, cut so that each piece lies wholly inside or outside each rim.
std::vector<Box3> cut_at_rims(const Pattern& pattern) {
  std::vector<Box3> pieces{pattern.owned()};
  for (std::size_t d = 0; d < pattern.dimensions(); ++d) {
    std::set<std::int64_t> ends{pattern.owned().end[d]};
    for (const Contact& contact : pattern.contacts())
      ends.insert({contact.rim.begin[d], contact.rim.end[d]});
    ends.erase(pattern.owned().begin[d]);
    for (Box3 piece : std::exchange(pieces, {})) {
      for (const std::int64_t end : ends) {
        piece.end[d] = end;
        pieces.push_back(piece);
        piece.begin[d] = end;
      }
    }
  }
  return pieces;
}

// The place of `piece` in `whole`, which holds the cells of `rim`; none if it lies outside.
std::optional<Region> part_of(Region whole, const Box3& rim, const Box3& piece) {
  for (std::size_t d = 0; d < 3; ++d) {
    if (piece.begin[d] < rim.begin[d] || piece.end[d] > rim.end[d]) return std::nullopt;
    whole.offset += (piece.begin[d] - rim.begin[d]) * whole.strides[d];
  }
  return whole;
}

}  // namespace

Passes fill_passes(const Layout& layout, const std::map<int, Mailbox>& mailboxes,
                   const std::map<int, PeerFields>& readable) {
  Passes passes;
  std::map<int, Mailbox> unused = mailboxes;
  const std::vector<Contact>& contacts = layout.pattern.contacts();
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    const FieldMoves field{layout, f};
    const auto slots = field.take_slots(unused);
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const auto& [rank, rim, ghost, its_rim, its_ghost] = contacts[c];
      if (rank == layout.pattern.rank()) {
        field.copy(passes.local, ghost, field.own(ghost), field.own(its_rim));
      } else if (readable.contains(rank) && field.worth_reading_directly(ghost)) {
        const PeerFields& peer = readable.at(rank);
        field.copy(passes.unpack, ghost, field.own(ghost),
                   layout.region(peer.first_base + f, peer.strides[f], its_rim));
      } else {
        field.copy(passes.pack, rim, slots.out[c], field.own(rim));
        field.copy(passes.unpack, ghost, field.own(ghost), slots.in[c]);
      }
    }
  }
  return swept(std::move(passes));
}

Passes sum_passes(const Layout& layout, const std::map<int, Mailbox>& mailboxes) {
  Passes passes;
  std::map<int, Mailbox> unused = mailboxes;
  const std::vector<Contact>& contacts = layout.pattern.contacts();
  const std::vector<Box3> pieces = cut_at_rims(layout.pattern);
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    const FieldMoves field{layout, f};
    auto slots = field.take_slots(unused);
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const Contact& contact = contacts[c];
      if (contact.rank == layout.pattern.rank()) {
        slots.in[c] = field.own(contact.its_ghost);
      } else {
        field.copy(passes.pack, contact.ghost, slots.out[c], field.own(contact.ghost));
      }
    }
    for (const Box3& piece : pieces) {
      std::vector<Region> terms;
      for (std::size_t c = 0; c < contacts.size(); ++c) {
        if (const auto term = part_of(slots.in[c], contacts[c].rim, piece)) terms.push_back(*term);
      }
      field.add(passes.unpack, piece, terms);
    }
  }
  return swept(std::move(passes));
}

Passes stash_passes(const Layout& layout) {
  Passes passes;
  std::int64_t offset = 0;
  for (std::size_t f = 0; f < layout.fields.size(); ++f) {
    const FieldMoves field{layout, f};
    for (const Contact& contact : layout.pattern.contacts()) {
      for (const Box3& box : {contact.ghost, contact.rim}) {
        const Block block = layout.block(f, box);
        const Region saved = block.packed(static_cast<std::int32_t>(layout.fields.size()), offset);
        offset += padded_bytes(block);
        field.copy(passes.pack, box, saved, field.own(box));
        field.copy(passes.unpack, box, field.own(box), saved);
      }
    }
  }
  return swept(std::move(passes));
}

}  // namespace portolan::comm::halo_impl
