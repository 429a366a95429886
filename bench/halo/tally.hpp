#pragma once

#include <cstddef>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench::halo {

/// Counts wrong cells inside kernels, at no cost while there are none.
class Tally {
 public:
  KOKKOS_FUNCTION void add_unless(bool right) const {
    if (!right) Kokkos::atomic_add(&count_(), 1ULL);
  }
  /// Fences.
  [[nodiscard]] std::size_t total() const {
    unsigned long long count = 0;
    Kokkos::deep_copy(count, count_);
    return count;
  }

 private:
  Kokkos::View<unsigned long long, portable::Memory> count_{"wrong"};
};

}  // namespace portolan::bench::halo
