#include <portolan/portable/counters.hpp>

#include <bit>
#include <stdexcept>

namespace portolan::portable {

void increment(const Space& space, const Array<std::int64_t>& counter) {
  std::int64_t* const value = counter.data();
  Kokkos::parallel_for(
      "portolan::increment", Range{space, 0, 1}, KOKKOS_LAMBDA(std::size_t) { ++*value; });
}

std::int64_t sum_from(const Space& space, std::int64_t first, std::size_t count) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      "portolan::sum_from", Range{space, 0, count},
      KOKKOS_LAMBDA(std::size_t i, std::int64_t& sum) {
        sum += first + static_cast<std::int64_t>(i);
      },
      total);
  return total;
}

template <class T>
void add_atomically(const Space& space, const Array<T>& counters, std::size_t updates) {
  if (!std::has_single_bit(counters.size())) {
    throw std::invalid_argument{"the counters must number a power of two"};
  }
  T* const values = counters.data();
  const std::size_t mask = counters.size() - 1;
  Kokkos::parallel_for(
      "portolan::add_atomically", Range{space, 0, updates},
      KOKKOS_LAMBDA(std::size_t i) { Kokkos::atomic_add(values + (i & mask), T{1}); });
}

template void add_atomically(const Space&, const Array<float>&, std::size_t);
template void add_atomically(const Space&, const Array<double>&, std::size_t);
template void add_atomically(const Space&, const Array<std::uint32_t>&, std::size_t);
template void add_atomically(const Space&, const Array<std::uint64_t>&, std::size_t);

}  // namespace portolan::portable
