#pragma once
// What a matrix times a vector must read, and must give.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <portolan/bench/kernels/sparse/matrix.hpp>

namespace portolan::bench::sparse {

inline double columns_in_use(const Matrix& a) {
  std::vector<char> used(a.columns);
  for (const int column : a.indices) used[column] = 1;
  return static_cast<double>(std::ranges::count(used, 1));
}

/// The rows of `y` that are further from a x than rounding to T, in any order, explains.
template <class T>
std::size_t count_wrong_rows(const Matrix& a, const std::vector<double>& x, const T* y) {
  using Limits = std::numeric_limits<T>;
  std::size_t wrong = 0;
  for (int row = 0; row < a.rows(); ++row) {
    double sum = 0;
    double size = 0;
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) {
      sum += a.values[k] * x[a.indices[k]];
      size += std::abs(a.values[k] * x[a.indices[k]]);
    }
    const int terms = a.starts[row + 1] - a.starts[row] + 2;
    wrong += std::abs(y[row] - sum) <= terms * (Limits::epsilon() * size + Limits::min()) ? 0 : 1;
  }
  return wrong;
}

}  // namespace portolan::bench::sparse
