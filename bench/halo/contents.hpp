#pragma once
// What the cells of halo/exchange hold before and after each round.

#include <cstdint>

#include <portolan/bench/halo/plain_mpi.hpp>
#include <portolan/bench/halo/tally.hpp>

namespace portolan::bench::halo {

/// An element that is no number, and whose size is no power of two.
struct Vector3 {
  float x, y, z;

  Vector3() = default;
  KOKKOS_FUNCTION explicit Vector3(std::int64_t n) : x{static_cast<float>(n)}, y{-x}, z{2 * x} {}
  KOKKOS_FUNCTION void operator+=(const Vector3& other) {
    x += other.x;
    y += other.y;
    z += other.z;
  }
  KOKKOS_FUNCTION bool operator==(const Vector3& other) const {
    return x == other.x && y == other.y && z == other.z;
  }
};

/// Cells near the faces hold their global index, the field and the round. Deeper ones stay zero.
struct Contents {
  Domain::Geometry geometry;
  bool faces_only;
  bool sum;
  std::int64_t mask;  ///< keeps the numbers, and sums of 27 of them, exact in the element type
  std::int64_t round = 0;

  static constexpr std::int64_t untouched = -1;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t value(int field, const Triple& at,
                                                   bool exchanged) const {
    int outside = 0;
    int near = 0;
    std::int64_t face_copies = 1;  // of an owned cell, itself included
    std::int64_t all_copies = 1;
    for (int d = 0; d < 3; ++d) {
      const std::int64_t x = at[d] - geometry.width[d];
      const bool low = x < geometry.width[d];
      const bool high = x >= geometry.owned[d] - geometry.width[d];
      const int mirrors = (low && (geometry.periodic || geometry.origin[d] > 0)) +
                          (high && (geometry.periodic ||
                                    geometry.origin[d] + geometry.owned[d] < geometry.global[d]));
      outside += x < 0 || x >= geometry.owned[d];
      near += low || high;
      face_copies += mirrors;
      all_copies *= 1 + mirrors;
    }
    if (near == 0) return 0;
    const std::int64_t index = geometry.global_index(at);
    const std::int64_t number = 1 + ((index + 7919 * (round * max_fields + field)) & mask);
    if (outside == 0)
      return sum && exchanged ? number * (faces_only ? face_copies : all_copies) : number;
    return index >= 0 && (outside == 1 || !faces_only) && (sum || exchanged) ? number : untouched;
  }
};

template <class T>
void write(const Contents& contents, const FieldSet<T>& fields, const Cells& cells) {
  visit(
      "write", cells, fields.count, KOKKOS_LAMBDA(int f, const Triple& at, std::int64_t) {
        fields.data[f][contents.geometry.offset(at)] = static_cast<T>(contents.value(f, at, false));
      });
}

/// Adds to `wrong` the cells that do not hold what an exchange should have left.
template <class T>
void check(const Contents& contents, const FieldSet<T>& fields, const Cells& cells,
           const Tally& wrong) {
  visit(
      "check", cells, fields.count, KOKKOS_LAMBDA(int f, const Triple& at, std::int64_t) {
        wrong.add_unless(fields.data[f][contents.geometry.offset(at)] ==
                         static_cast<T>(contents.value(f, at, true)));
      });
}

}  // namespace portolan::bench::halo

template <>
struct portolan::comm::ScalarOf<portolan::bench::halo::Vector3> : std::type_identity<float> {};
