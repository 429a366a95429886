#include <portolan/bench/kernels/cg_vectors.hpp>

#include <portolan/bench/memory/pattern.hpp>

namespace portolan::bench::kernels {
namespace {

using Geometry = halo::Domain::Geometry;
using portable::arch::on_gpu;

/// Calls `body(offset)` for own cells and adds up what it returns. A GPU thread takes a cell, and
/// a CPU thread a plane, so that its loops vectorise.
template <class Body>
struct OwnCells {
  using value_type = double;  // NOLINT(readability-identifier-naming): Kokkos asks for it

  Geometry geometry;
  Body body;

  [[nodiscard]] portable::Range range() const {
    const auto& n = geometry.owned;
    return {0, static_cast<std::size_t>(on_gpu ? n[0] * n[1] * n[2] : n[0])};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, double& total) const {
    const halo::Triple n = geometry.owned;
    if constexpr (on_gpu) {
      total += body(
          geometry.offset({{item / n[2] / n[1] + 1, item / n[2] % n[1] + 1, item % n[2] + 1}}));
    } else {
      const Body local = body;
      double sum = 0;
      for (std::int64_t row = 1; row <= n[1]; ++row) {
        const std::int64_t first = geometry.offset({{item + 1, row, 1}});
        for (std::int64_t at = first; at < first + n[2]; ++at) sum += local(at);
      }
      total += sum;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    double unused = 0;
    (*this)(item, unused);
  }
};

template <class Body>
double sum_cells(const char* label, const Geometry& geometry, const Body& body) {
  const OwnCells<Body> cells{geometry, body};
  double total = 0;
  Kokkos::parallel_reduce(label, cells.range(), cells, total);
  return total;
}

KOKKOS_INLINE_FUNCTION double right_side(const Geometry& geometry, std::int64_t at) {
  const std::int64_t row = at / geometry.padded(2);
  const halo::Triple cell{
      {row / geometry.padded(1), row % geometry.padded(1), at % geometry.padded(2)}};
  return pattern(geometry.global_index(cell), 0x1F83D9AB);
}

}  // namespace

double CgVectors::start() const {
  const Geometry g = geometry;
  double* const xs = x.data();
  double* const rs = r.data();
  double* const ps = p.data();
  return sum_cells(
      "portolan::cg::start", g, KOKKOS_LAMBDA(std::int64_t i) {
        const double b = right_side(g, i);
        xs[i] = 0;
        rs[i] = ps[i] = b;
        return b * b;
      });
}

double CgVectors::curvature() const {
  const double* const ps = p.data();
  const double* const js = jp.data();
  return sum_cells(
      "portolan::cg::curvature", geometry,
      KOKKOS_LAMBDA(std::int64_t i) { return ps[i] * (ps[i] - js[i]); });
}

double CgVectors::advance(double alpha) const {
  double* const xs = x.data();
  double* const rs = r.data();
  const double* const ps = p.data();
  const double* const js = jp.data();
  return sum_cells(
      "portolan::cg::advance", geometry, KOKKOS_LAMBDA(std::int64_t i) {
        const double direction = ps[i];
        const double residual = rs[i] - alpha * (direction - js[i]);
        xs[i] += alpha * direction;
        rs[i] = residual;
        return residual * residual;
      });
}

void CgVectors::turn(double beta) const {
  const double* const rs = r.data();
  double* const ps = p.data();
  const auto body = KOKKOS_LAMBDA(std::int64_t i) { return ps[i] = rs[i] + beta * ps[i]; };
  const OwnCells<decltype(body)> cells{geometry, body};
  Kokkos::parallel_for("portolan::cg::turn", cells.range(), cells);
}

double CgVectors::true_residual() const {
  const Geometry g = geometry;
  const double* const xs = x.data();
  return sum_cells(
      "portolan::check", g, KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t row = g.padded(2);
        const std::int64_t plane = row * g.padded(1);
        const double around =
            xs[i - 1] + xs[i + 1] + xs[i - row] + xs[i + row] + xs[i - plane] + xs[i + plane];
        const double residual = right_side(g, i) - (6 * xs[i] - around) / 7;
        return residual * residual;
      });
}

}  // namespace portolan::bench::kernels
