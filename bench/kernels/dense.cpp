// kernels/axpby, dot, gemv and gemm

#include <cmath>
#include <optional>

#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/bench/kernels/operands.hpp>
#include <portolan/bench/kernels/roofline.hpp>
#include <portolan/bench/kernels/route.hpp>
#include <portolan/portable/arch/blas/vendor_blas.hpp>

namespace portolan::bench::kernels {
namespace {

using portable::Array;

constexpr Values a_values{7};
constexpr Values b_values{0x2545F491};
constexpr Values x_values{0x68E31DA4};
constexpr Values y_values{0x51ED270B};

/// Collective. This rank's elements in each of two vectors.
template <class T>
std::size_t vector_size(const State& state) {
  const std::size_t size = state.share(state.get<std::size_t>("bytes") / sizeof(T));
  state.needs({.device = 2.0 * sizeof(T) * static_cast<double>(size)});
  return size;
}

struct Axpby {
  double a;
  double b;
  Values x = x_values;
  Values y = y_values;

  KOKKOS_INLINE_FUNCTION double operator()(std::size_t i) const { return a * x(i) + b * y(i); }
};

template <class T>
Work measure_axpby(State& state) {
  const Route route = asked_route(state);
  const Axpby formula{.a = 3, .b = route == Route::vendor ? 1 : 0.5};
  const std::size_t size = vector_size<T>(state);
  const auto x = filled<T>("x", size, x_values);
  const auto y = filled<T>("y", size, y_values);
  const auto call = [&] {
    Blas<T>::axpby(size, static_cast<T>(formula.a), x.data(), static_cast<T>(formula.b), y.data());
  };
  measure_route(state, route, call, [&] { fill(y, y_values); });
  state.verify(count_wrong(y, formula));
  const auto n = static_cast<double>(size);
  return {.bytes = 3 * n * sizeof(T),
          .flops = (route == Route::vendor ? 2 : 3) * n,
          .footprint = 2 * n * sizeof(T)};
}

/// x with some signs turned, so that the products are mostly positive and a lost part shows.
struct Correlated {
  Values x = x_values;
  Values y = y_values;

  KOKKOS_INLINE_FUNCTION int operator()(std::size_t i) const { return y(i) == 1 ? -x(i) : x(i); }
};

std::int64_t exact_dot(std::size_t size) {
  std::int64_t total = 0;
  const Correlated y;
  Kokkos::parallel_reduce(
      "portolan::check", portable::Range{0, size},
      KOKKOS_LAMBDA(std::size_t i, std::int64_t& sum) {
        const int term = y.x(i) * y(i);
        sum += term;
      },
      total);
  return total;
}

template <class T>
Work measure_dot(State& state) {
  const Route route = asked_route(state);
  const std::size_t size = vector_size<T>(state);
  const auto x = filled<T>("x", size, x_values);
  const auto y = filled<T>("y", size, Correlated{});
  T sum = 0;
  const auto call = [&] { sum = Blas<T>::dot(route, size, x.data(), y.data()); };
  measure_route(state, route, call, [&] { sum = 0; });
  // Only a float has to round, and only once its sums pass 2^24.
  const auto exact = static_cast<double>(exact_dot(size));
  const double tolerance = sizeof(T) == 4 && size > 1U << 22U ? 1e-3 * exact : 0;
  state.verify(std::abs(sum - exact) <= tolerance ? 0 : 1);
  const auto n = static_cast<double>(size);
  return {.bytes = 2 * n * sizeof(T), .flops = 2 * n, .footprint = 2 * n * sizeof(T)};
}

template <class T>
struct Stored {
  const T* data;

  KOKKOS_INLINE_FUNCTION T operator()(std::size_t i) const { return data[i]; }
};

/// Element i of a matrix times a vector, which is exact in double.
template <class Matrix, class Vector>
struct Product {
  Matrix matrix;
  Vector vector;
  std::size_t columns;
  std::size_t column_stride;
  std::size_t row_stride = 1;

  KOKKOS_INLINE_FUNCTION double operator()(std::size_t i) const {
    double sum = 0;
    for (std::size_t j = 0; j < columns; ++j) {
      sum += static_cast<double>(matrix(i * row_stride + j * column_stride)) * vector(j);
    }
    return sum;
  }
};

template <class T>
Work measure_gemv(State& state) {
  const Route route = asked_route(state);
  const auto n = state.get<std::size_t>("n");
  const std::size_t rows = state.share(n);
  const auto bytes = static_cast<double>((rows * n + rows + n) * sizeof(T));
  state.needs({.device = bytes});
  const auto a = filled<T>("a", rows * n, a_values);
  const auto x = filled<T>("x", n, x_values);
  const auto y = filled<T>("y", rows, Poison{});
  const auto call = [&] { Blas<T>::gemv(route, rows, n, a.data(), x.data(), y.data()); };
  measure_route(state, route, call, [&] { fill(y, Poison{}); });
  const bool left = gemv_takes_columns(route);
  state.verify(count_wrong(
      y, Product<Values, Values>{a_values, x_values, n, left ? rows : 1, left ? 1 : n}));
  return {.bytes = bytes, .flops = 2 * static_cast<double>(rows * n), .footprint = bytes};
}

/// Compares c x with a (b x). No element of x is 0, so a wrong element of c spoils its row.
template <class T>
std::size_t count_wrong_rows(const Array<T>& c, std::size_t n) {
  const std::size_t columns = c.size() / n;
  const auto bx = filled<double>("bx", n, Product<Values, Values>{b_values, x_values, columns, n});
  const auto cx =
      filled<double>("cx", n, Product<Stored<T>, Values>{{c.data()}, x_values, columns, n});
  return count_wrong(cx, Product<Values, Stored<double>>{a_values, {bx.data()}, n, n});
}

template <class T>
Work measure_gemm(State& state) {
  const Route route = asked_route(state);
  const auto n = state.get<std::size_t>("n");
  const std::size_t columns = state.share(n);
  const auto bytes = static_cast<double>((n + 2 * columns) * n * sizeof(T));
  state.needs({.device = bytes});
  const auto a = filled<T>("a", n * n, a_values);
  const auto b = filled<T>("b", n * columns, b_values);
  const auto c = filled<T>("c", n * columns, Poison{});
  std::optional<portable::arch::VendorBlas> vendor;
  if (route == Route::direct) vendor.emplace();
  if (route != Route::native) state.may_use_matrix_units();
  const auto call = [&] {
    if (vendor) {
      vendor->gemm(static_cast<int>(n), static_cast<int>(columns), static_cast<int>(n), a.data(),
                   b.data(), c.data());
    } else {
      Blas<T>::gemm(route, n, columns, a.data(), b.data(), c.data());
    }
  };
  measure_route(state, route, call, [&] { fill(c, Poison{}); });
  state.verify(count_wrong_rows(c, n));
  return {.bytes = bytes, .flops = 2 * static_cast<double>(n * n * columns), .footprint = bytes};
}

}  // namespace

void axpby(State& state) {
  measure_on_roofline(state, [&](auto zero) { return measure_axpby<decltype(zero)>(state); });
}

void dot(State& state) {
  measure_on_roofline(state, [&](auto zero) { return measure_dot<decltype(zero)>(state); });
}

void gemv(State& state) {
  measure_on_roofline(state, [&](auto zero) { return measure_gemv<decltype(zero)>(state); });
}

void gemm(State& state) {
  measure_on_roofline(state, [&](auto zero) { return measure_gemm<decltype(zero)>(state); });
}

}  // namespace portolan::bench::kernels
