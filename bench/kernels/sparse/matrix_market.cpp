#include <portolan/bench/kernels/sparse/matrix_market.hpp>

#include <cstdio>
#include <memory>

#ifdef PORTOLAN_HAS_CHOLMOD
#include <cholmod.h>
#endif

#include <portolan/bench/kernels/sparse/market_text.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/files.hpp>

namespace portolan::bench::sparse {

MatrixMarket::MatrixMarket(const std::filesystem::path& path)
    : path_{path}, text_{read_file(path)} {
  try {
    shape_ = vet_market_text(text_);
  } catch (const InputError& error) {
    throw InputError{"{}: {}", path.string(), error.what()};
  }
}

#ifdef PORTOLAN_HAS_CHOLMOD
namespace {

class Cholmod {
 public:
  Cholmod() {
    cholmod_start(&common_);
    common_.print = 0;
    common_.prefer_binary = 1;  // else a symmetric pattern becomes a Laplacian
  }
  ~Cholmod() {
    cholmod_free_sparse(&by_columns_, &common_);
    cholmod_free_sparse(&by_rows_, &common_);
    cholmod_finish(&common_);
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;

  /// The transpose in compressed columns, which is the matrix in compressed rows; null on failure.
  const cholmod_sparse* read(std::FILE* file) {
    constexpr int both_triangles = 1;
    constexpr int with_values = 1;
    int kind = 0;
    by_columns_ =
        static_cast<cholmod_sparse*>(cholmod_read_matrix(file, both_triangles, &kind, &common_));
    if (by_columns_ != nullptr) by_rows_ = cholmod_transpose(by_columns_, with_values, &common_);
    return by_rows_;
  }

  [[nodiscard]] int status() const { return common_.status; }

 private:
  cholmod_common common_{};
  cholmod_sparse* by_columns_ = nullptr;
  cholmod_sparse* by_rows_ = nullptr;
};

}  // namespace

Matrix MatrixMarket::read(Part part) const {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{
      fmemopen(const_cast<char*>(text_.data()), text_.size(), "r"), std::fclose};
  Cholmod cholmod;
  const cholmod_sparse* const whole = cholmod.read(file.get());
  if (whole == nullptr) {
    throw InputError{"{}: CHOLMOD {}", path_.string(),
                     cholmod.status() == CHOLMOD_INVALID ? "refuses it" : "has no room for it"};
  }
  const int* const first = static_cast<const int*>(whole->p) + part.begin(shape_.rows);
  const int* const last = static_cast<const int*>(whole->p) + part.end(shape_.rows);
  const auto* const indices = static_cast<const int*>(whole->i);
  const auto* const values = static_cast<const double*>(whole->x);
  Matrix matrix{.columns = static_cast<int>(shape_.columns),
                .starts = {first, last + 1},
                .indices = {indices + *first, indices + *last},
                .values = {values + *first, values + *last}};
  for (int& start : matrix.starts) start -= *first;
  return matrix;
}
#else
Matrix MatrixMarket::read(Part /*part*/) const {
  throw InputError{"{}: reading it needs a build with CHOLMOD, of SuiteSparse", path_.string()};
}
#endif

}  // namespace portolan::bench::sparse
