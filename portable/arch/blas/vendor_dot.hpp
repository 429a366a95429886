#pragma once

#include <KokkosBlas1_dot.hpp>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// Kokkos Kernels' dot product of two unmanaged Views, by a call that can reach the vendor's BLAS.
template <class T, class... Properties>
T vendor_dot(const Kokkos::View<const T*, Properties...>& x,
             const Kokkos::View<const T*, Properties...>& y) {
  T sum = 0;
  using Sum = Kokkos::View<T, Kokkos::LayoutLeft, Kokkos::HostSpace,
                           Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  Sum result{&sum};
#if KOKKOS_VERSION < 40000
  // Its public functions give the sum a type of View that its vendor bindings do not match.
  using Vector = Kokkos::View<const T*, Properties...>;
  KokkosBlas::Impl::Dot<Sum, Vector, Vector>::dot(result, x, y);
#else
  KokkosBlas::dot(result, x, y);
#endif
  return sum;
}

}  // namespace portolan::portable::arch
