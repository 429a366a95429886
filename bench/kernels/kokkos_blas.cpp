#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>

#include <portolan/bench/kernels/kokkos_kernels.hpp>
#include <portolan/portable/arch/blas/vendor_dot.hpp>

namespace portolan::bench::kernels {
namespace {

using portable::Space;
using Columns = Kokkos::LayoutLeft;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;

/// Kokkos Kernels picks the vendor's library by the type of the Views, and knows of none for
/// memory without a name. So these two tell it which code to run.
using Vendor = Kokkos::Device<Space, portable::Memory>;
using Native = Kokkos::Device<Space, Kokkos::AnonymousSpace>;

template <class Device, class T>
auto vector(T* data, std::size_t size) {
  return Kokkos::View<T*, Columns, Device, Unmanaged>{data, size};
}

template <class Device, class Layout = Columns, class T>
auto matrix(T* data, std::size_t rows, std::size_t columns) {
  return Kokkos::View<T**, Layout, Device, Unmanaged>{data, rows, columns};
}

template <class Device, class Layout, class T>
void gemv_on(std::size_t m, std::size_t n, const T* a, const T* x, T* y) {
  KokkosBlas::gemv("N", T{1}, matrix<Device, Layout>(a, m, n), vector<Device>(x, n), T{0},
                   vector<Device>(y, m));
}

template <class Device, class T>
void gemm_on(std::size_t m, std::size_t n, const T* a, const T* b, T* c) {
  KokkosBlas::gemm("N", "N", T{1}, matrix<Device>(a, m, m), matrix<Device>(b, m, n), T{0},
                   matrix<Device>(c, m, n));
}

}  // namespace

bool gemv_takes_columns(Route route) {
  return route != Route::native || std::is_same_v<Space::array_layout, Columns>;
}

template <class T>
void Blas<T>::axpby(std::size_t n, T a, const T* x, T b, T* y) {
  KokkosBlas::axpby(a, vector<Vendor>(x, n), b, vector<Vendor>(y, n));
}

template <class T>
T Blas<T>::dot(Route route, std::size_t n, const T* x, const T* y) {
  return route == Route::native
             ? KokkosBlas::dot(vector<Native>(x, n), vector<Native>(y, n))
             : portable::arch::vendor_dot(vector<Vendor>(x, n), vector<Vendor>(y, n));
}

template <class T>
void Blas<T>::gemv(Route route, std::size_t m, std::size_t n, const T* a, const T* x, T* y) {
  route == Route::native ? gemv_on<Native, Space::array_layout>(m, n, a, x, y)
                         : gemv_on<Vendor, Columns>(m, n, a, x, y);
}

template <class T>
void Blas<T>::gemm(Route route, std::size_t m, std::size_t n, const T* a, const T* b, T* c) {
  route == Route::native ? gemm_on<Native>(m, n, a, b, c) : gemm_on<Vendor>(m, n, a, b, c);
}

template struct Blas<float>;
template struct Blas<double>;

}  // namespace portolan::bench::kernels
