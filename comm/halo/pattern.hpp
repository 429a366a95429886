#pragma once
// Which cells of a rank go to which neighbour. Needs neither MPI nor Kokkos.

#include <array>
#include <cstddef>
#include <vector>

#include <portolan/comm/grid/decomposition.hpp>
#include <portolan/comm/halo/options.hpp>

namespace portolan::comm::halo_impl {

using detail::Decomposition;
using Box3 = portable::Box<3>;

/// One side, edge or corner of a rank's piece that has a neighbour. Boxes are in View indices.
struct Contact {
  int rank = 0;
  Box3 rim;        ///< our cells that the neighbour keeps as ghosts
  Box3 ghost;      ///< our ghosts of its cells
  Box3 its_rim;    ///< those cells, in its View
  Box3 its_ghost;  ///< its ghosts of our rim
};

/// A rank's piece with its ghosts, and its contacts.
///
/// Contacts are ordered by direction, and negating directions reverses that order. So what one
/// rank lists first to last for a peer, the peer lists last to first for it.
class Pattern {
 public:
  /// Throws std::invalid_argument, alike for every `rank`, if a width is negative or exceeds what
  /// some neighbour owns.
  Pattern(const Decomposition& grid, int rank, const std::array<int, 3>& width,
          Neighbours neighbours);

  [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] const std::vector<Contact>& contacts() const { return contacts_; }
  /// The extents that a field must have.
  [[nodiscard]] const portable::Point<3>& extents() const { return extents_; }
  [[nodiscard]] const Box3& owned() const { return owned_; }
  /// The owned cells that are in no rim.
  [[nodiscard]] const Box3& interior() const { return interior_; }
  /// The other owned cells, in disjoint boxes. Dimensions late in `order` get the largest.
  [[nodiscard]] std::vector<Box3> boundary(const std::array<std::size_t, 3>& order) const;

 private:
  std::size_t dimensions_;
  int rank_;
  portable::Point<3> extents_{};
  Box3 owned_;
  Box3 interior_;
  std::vector<Contact> contacts_;
};

}  // namespace portolan::comm::halo_impl
