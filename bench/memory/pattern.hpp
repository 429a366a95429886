#pragma once
// Arrays whose contents follow from a formula, and the check that they do.

#include <cstdint>

#include <portolan/portable/array.hpp>

namespace portolan::bench {

/// Element `i` of the test array `seed`: a whole number from -16 to 16, never 0, in no order.
/// Sums and products of such numbers are exact even in float, so checks need no tolerance.
KOKKOS_INLINE_FUNCTION int pattern(std::uint64_t i, std::uint32_t seed) {
  auto mixed = static_cast<std::uint32_t>(i + (i >> 32)) * 0x9E3779B1U + seed;
  mixed = (mixed ^ (mixed >> 15)) * 0x85EBCA6BU;
  const int value = static_cast<int>(mixed >> 27) - 16;
  return value >= 0 ? value + 1 : value;
}

template <class T, class Formula>
void fill(const portable::Array<T>& array, const Formula& value) {
  T* const data = array.data();
  Kokkos::parallel_for(
      "portolan::fill", portable::Range{0, array.size()},
      KOKKOS_LAMBDA(std::size_t i) { data[i] = static_cast<T>(value(i)); });
}

template <class T, class Formula>
portable::Array<T> filled(const char* label, std::size_t size, const Formula& value) {
  const portable::Array<T> array{label, size};
  fill(array, value);
  return array;
}

template <class T, class Formula>
std::size_t count_wrong(const portable::Array<T>& array, const Formula& expected) {
  const T* const data = array.data();
  std::size_t wrong = 0;
  Kokkos::parallel_reduce(
      "portolan::check", portable::Range{0, array.size()},
      KOKKOS_LAMBDA(std::size_t i, std::size_t& sum) {
        sum += data[i] == static_cast<T>(expected(i)) ? 0 : 1;
      },
      wrong);
  return wrong;
}

}  // namespace portolan::bench
