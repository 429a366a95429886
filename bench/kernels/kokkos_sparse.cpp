#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include <portolan/bench/kernels/kokkos_kernels.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench::kernels {

template <class T>
void Csr<T>::multiply(const T* x, T* y) const {
  using Device = Kokkos::Device<portable::Space, portable::Memory>;
  using Matrix = KokkosSparse::CrsMatrix<T, int, Device, void, int>;
  const auto size = [](int count) { return static_cast<std::size_t>(count); };
  const typename Matrix::StaticCrsGraphType graph{
      typename Matrix::index_type{indices, size(entries)},
      typename Matrix::row_map_type{starts, size(rows + 1)}};
  const Matrix a{"a", columns, typename Matrix::values_type{values, size(entries)}, graph};
  KokkosSparse::spmv("N", T{1}, a, Kokkos::View<const T*, Device>{x, size(columns)}, T{0},
                     Kokkos::View<T*, Device>{y, size(rows)});
}

template struct Csr<float>;
template struct Csr<double>;

}  // namespace portolan::bench::kernels
