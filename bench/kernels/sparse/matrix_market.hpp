#pragma once

#include <filesystem>
#include <string>

#include <portolan/bench/kernels/sparse/matrix.hpp>

namespace portolan::bench::sparse {

/// A Matrix Market file: real, integer or pattern; general, symmetric or skew-symmetric.
class MatrixMarket {
 public:
  /// Throws InputError, naming the file, the line and the cause, if it is broken.
  explicit MatrixMarket(const std::filesystem::path& path);

  /// Known before any memory is spent on the matrix.
  [[nodiscard]] const Shape& shape() const { return shape_; }

  /// Both triangles of a symmetric matrix, with ones for a pattern, and repeated entries added up.
  [[nodiscard]] Matrix read(Part part = {}) const;

 private:
  std::filesystem::path path_;
  std::string text_;
  Shape shape_;
};

}  // namespace portolan::bench::sparse
