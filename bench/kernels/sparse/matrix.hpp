#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace portolan::bench::sparse {

/// Indices and offsets have 32 bits, as in most users' matrices.
inline constexpr std::int64_t max_count = std::numeric_limits<int>::max() - 1;

struct Shape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;  ///< an upper bound
};

/// Compressed rows. Each row's columns ascend.
struct Matrix {
  int columns = 0;
  std::vector<int> starts{0};  ///< where each row begins, and the last one ends
  std::vector<int> indices;
  std::vector<double> values;

  [[nodiscard]] int rows() const { return static_cast<int>(starts.size()) - 1; }
  bool operator==(const Matrix&) const = default;
};

/// Part `index` of `count` nearly equal runs of a matrix's rows.
struct Part {
  int index = 0;
  int count = 1;

  [[nodiscard]] std::int64_t begin(std::int64_t rows) const { return rows * index / count; }
  [[nodiscard]] std::int64_t end(std::int64_t rows) const { return rows * (index + 1) / count; }
};

}  // namespace portolan::bench::sparse
