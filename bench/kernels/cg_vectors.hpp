#pragma once
// The vector work of conjugate gradients for A = I - J, where J is the 7-point Jacobi update.

#include <portolan/bench/halo/domain.hpp>
#include <portolan/portable/stencil.hpp>

namespace portolan::bench::kernels {

/// Each function works on a rank's own cells and leaves ghosts alone. Sums are that rank's part.
struct CgVectors {
  halo::Domain::Geometry geometry;
  portable::StencilField x;
  portable::StencilField r;
  portable::StencilField p;
  portable::StencilField jp;  ///< J p

  /// x = 0 and r = p = b, which depends only on a cell's place in the whole grid. Returns r r.
  [[nodiscard]] double start() const;
  /// p A p
  [[nodiscard]] double curvature() const;
  /// x += alpha p and r -= alpha A p. Returns r r.
  [[nodiscard]] double advance(double alpha) const;
  /// p = r + beta p. Does not fence.
  void turn(double beta) const;
  /// The square of b - A x, from x with its ghosts and nothing else.
  [[nodiscard]] double true_residual() const;
};

}  // namespace portolan::bench::kernels
