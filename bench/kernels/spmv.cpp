// kernels/spmv

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/bench/kernels/operands.hpp>
#include <portolan/bench/kernels/roofline.hpp>
#include <portolan/bench/kernels/route.hpp>
#include <portolan/bench/kernels/sparse/generate.hpp>
#include <portolan/bench/kernels/sparse/matrix_market.hpp>
#include <portolan/bench/kernels/sparse/product.hpp>

namespace portolan::bench::kernels {
namespace {

constexpr std::uint32_t x_seed = 0x3C6EF372;

/// Collective. This rank's rows of the matrix that the axes name.
sparse::Matrix own_rows(State& state) {
  const auto name = state.get<std::string>("matrix");
  const auto rows = state.get<std::int64_t>("rows");
  const sparse::Part part{state.rank(), state.ranks()};
  const auto family = sparse::family_named(name);
  const auto file = family ? std::nullopt : std::optional<sparse::MatrixMarket>{name};
  const sparse::Shape shape = file ? file->shape() : sparse::shape_of(family.value(), rows);
  state.skip_if(shape.entries > sparse::max_count, "a matrix has fewer than 2^31 entries");
  const double whole = 12.0 * static_cast<double>(shape.entries + shape.rows);
  const double x = 8.0 * static_cast<double>(shape.columns);
  state.needs(
      {.device = whole / part.count + x, .host = (file ? 4 * whole : 2 * whole / part.count) + x});
  state.detail("matrix_rows", shape.rows);
  state.detail("matrix_columns", shape.columns);
  return file ? file->read(part) : sparse::generate(family.value(), rows, part);
}

template <class T, class From>
portable::Array<T> on_device(const char* label, const std::vector<From>& values) {
  // Filled by the threads first, so that a CPU's pages land where they are used.
  const auto array = filled<T>(label, values.size(), Poison{});
  const auto host = Kokkos::create_mirror_view(array.view());
  std::ranges::transform(values, host.data(), [](From value) { return static_cast<T>(value); });
  Kokkos::deep_copy(array.view(), host);
  return array;
}

template <class T>
Work measure_spmv(State& state) {
  const sparse::Matrix a = own_rows(state);
  state.skip_if(
      std::ranges::any_of(
          a.values, [](double v) { return std::abs(v) > std::numeric_limits<T>::max() / 1e6; }),
      "the matrix has values so large that this type would overflow");
  std::vector<double> x_values(a.columns);
  for (std::size_t i = 0; i < x_values.size(); ++i) x_values[i] = pattern(i, x_seed);
  const auto starts = on_device<int>("starts", a.starts);
  const auto indices = on_device<int>("indices", a.indices);
  const auto values = on_device<T>("values", a.values);
  const auto x = on_device<T>("x", x_values);
  const auto y = filled<T>("y", a.rows(), Poison{});
  const Csr<T> matrix{a.rows(),      a.columns,      a.starts.back(),
                      starts.data(), indices.data(), values.data()};
  measure_route(
      state, Route::native, [&] { matrix.multiply(x.data(), y.data()); },
      [&] { Kokkos::deep_copy(y.view(), std::numeric_limits<T>::quiet_NaN()); });
  state.verify(sparse::count_wrong_rows(
      a, x_values, Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, y.view()).data()));

  const double entries = a.starts.back();
  const double bytes =
      (entries + a.rows()) * (sizeof(T) + sizeof(int)) + sparse::columns_in_use(a) * sizeof(T);
  return {.bytes = bytes, .flops = 2 * entries, .footprint = bytes};
}

}  // namespace

void spmv(State& state) {
  measure_on_roofline(state, [&](auto zero) { return measure_spmv<decltype(zero)>(state); });
}

}  // namespace portolan::bench::kernels
