#include <filesystem>
#include <fstream>
#include <numeric>

#include <gmock/gmock.h>
#include <unistd.h>

#include <portolan/bench/kernels/sparse/generate.hpp>
#include <portolan/bench/kernels/sparse/matrix_market.hpp>
#include <portolan/bench/kernels/sparse/product.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench::sparse {
namespace {

using testing::HasSubstr;
using Dense = std::vector<std::vector<double>>;

Dense dense(const Matrix& a) {
  Dense rows(a.rows(), std::vector<double>(a.columns));
  for (int row = 0; row < a.rows(); ++row) {
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k) rows[row][a.indices[k]] += a.values[k];
  }
  return rows;
}

MatrixMarket open(const std::string& text) {
  const auto path =
      std::filesystem::temp_directory_path() / fmt::format("portolan-{}.mtx", getpid());
  std::ofstream{path, std::ios::binary} << text;
  const std::unique_ptr<const char, int (*)(const char*)> cleaner{path.c_str(), std::remove};
  return MatrixMarket{path};
}

std::string banner(const std::string& kind) {
  return "%%MatrixMarket matrix coordinate " + kind + '\n';
}

#ifdef PORTOLAN_HAS_CHOLMOD
Dense read(const std::string& text) { return dense(open(text).read()); }

TEST(MatrixMarket, ReadsEachFieldAndSymmetry) {
  EXPECT_EQ(read(banner("real general") + "2 3 3\n2 1 -1.5e1\n1 3 +.5\n1 3 2\n"),
            (Dense{{0, 0, 2.5}, {-15, 0, 0}}));
  EXPECT_EQ(read(banner("integer symmetric") + "2 2 2\n1 1 4\n2 1 -3\n"),
            (Dense{{4, -3}, {-3, 0}}));
  EXPECT_EQ(read(banner("real symmetric") + "2 2 2\n1 1 4\n1 2 -3\n"), (Dense{{4, -3}, {-3, 0}}));
  EXPECT_EQ(read(banner("real skew-symmetric") + "2 2 1\n2 1 7\n"), (Dense{{0, -7}, {7, 0}}));
  EXPECT_EQ(read(banner("pattern general") + "2 2 2\n1 2\n2 2\n"), (Dense{{0, 1}, {0, 1}}));
  EXPECT_EQ(read(banner("pattern symmetric") + "2 2 2\n1 1\n2 1\n"), (Dense{{1, 1}, {1, 0}}));
  EXPECT_EQ(read(banner("real general") + "2 2 1\n2 1 5\n"), (Dense{{0, 0}, {5, 0}}));
}

TEST(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  const std::string messy =
      "\xEF\xBB\xBF\r\n%%MATRIXMARKET  Matrix Coordinate Real Symmetric\r\n%" +
      std::string(3000, '7') + "\r\n\r\n  2\t2 2\r\n % between\r\n1 1 4 \r\n\r\n2 1 -3\r\n% end";
  EXPECT_EQ(read(messy), (Dense{{4, -3}, {-3, 0}}));
}

TEST(MatrixMarket, GivesAPartOfTheRows) {
  const auto file = open(banner("real general") + "3 2 3\n1 1 1\n2 2 2\n3 1 3\n");
  EXPECT_EQ(dense(file.read({1, 2})), (Dense{{0, 2}, {3, 0}}));
}
#endif

TEST(MatrixMarket, NamesTheLineAndCauseOfAFault) {
  const std::string real = banner("real general");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "empty"},
      {"2 2 1\n1 1 1\n", "line 1: it does not start with %%MatrixMarket"},
      {"%%MatrixMarket matrix array real general\n1 1\n1\n", "'array'"},
      {banner("complex general") + "1 1 1\n1 1 1 1\n", "'complex'"},
      {banner("real hermitian") + "1 1 1\n1 1 1\n", "'hermitian'"},
      {real, "ends before"},
      {real + "2 2\n", "line 2: expected the counts"},
      {real + "2 3000000000 1\n", "count of columns is '3000000000'"},
      {real + "2 2 2\n1 1 1\n", "ends after 1 of its 2"},
      {real + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1"},
      {real + "2 2 1\n0 1 1\n", "line 3: the row is '0'"},
      {real + "2 2 1\n1 3 1\n", "the column is '3'"},
      {real + "2 2 1\n1.5 1 1\n", "the row is '1.5'"},
      {real + "2 2 1\n1 1\n", "and a value"},
      {real + "2 2 1\n1 1 1,5\n", "'1,5'"},
      {real + "2 2 1\n1 1 1D3\n", "'1D3'"},
      {real + "2 2 1\n1 1 nan\n", "'nan'"},
      {real + "2 2 1\n1 1 -1e308\n", "stands for infinity"},
      {real + "2 2 1\n1 1 1" + std::string(2000, ' ') + '\n', "longer than"},
      {banner("real symmetric") + "2 3 1\n1 1 1\n", "square"},
      {banner("real symmetric") + "2 2 2\n1 2 1\n2 1 1\n", "line 4: a symmetric file"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { open(fault.first); }, testing::ThrowsMessage<InputError>(AllOf(
                                                HasSubstr(".mtx: "), HasSubstr(fault.second))));
  }
}

TEST(Generated, StencilsAreSymmetricWithFullInnerRows) {
  for (const auto& [family, points] :
       {std::pair{Family::seven_point, 7}, {Family::twenty_seven_point, 27}}) {
    const Matrix a = generate(family, 63);
    ASSERT_EQ(a.rows(), 27);
    const Dense rows = dense(a);
    for (int i = 0; i < 27 * 27; ++i) EXPECT_EQ(rows[i / 27][i % 27], rows[i % 27][i / 27]);
    EXPECT_EQ(a.starts[14] - a.starts[13], points);
    EXPECT_EQ(std::reduce(rows[13].begin(), rows[13].end()), 0);
  }
}

TEST(Generated, PowerLawRowsHaveAHeavyTailAndStayWithinTheirShape) {
  const Matrix a = generate(Family::power_law, 8000);
  int long_rows = 0;
  for (int row = 0; row < a.rows(); ++row) {
    const auto last = a.indices.begin() + a.starts[row + 1];
    EXPECT_EQ(std::adjacent_find(a.indices.begin() + a.starts[row], last, std::greater_equal{}),
              last);
    long_rows += a.starts[row + 1] - a.starts[row] >= 400 ? 1 : 0;
  }
  EXPECT_NEAR(long_rows, 8, 1);
  EXPECT_LT(std::ranges::max(a.indices), 8000);
  EXPECT_LE(a.starts.back(), shape_of(Family::power_law, 8000).entries);
  EXPECT_EQ(dense(generate(Family::power_law, 10, {1, 2})).back(),
            dense(generate(Family::power_law, 10)).back());
}

TEST(Product, TheCheckAllowsRoundingAndNothingElse) {
  const Matrix a{3, {0, 2, 3, 3}, {0, 2, 2}, {0.1, 0.2, 1}};
  const std::vector<double> x{1, 5, 3};
  EXPECT_EQ(count_wrong_rows(a, x, std::array{0.7F, 3.F, 0.F}.data()), 0);
  EXPECT_EQ(count_wrong_rows(a, x, std::array{0.7001F, 3.F, NAN}.data()), 2);
  EXPECT_EQ(columns_in_use(a), 2);
}

}  // namespace
}  // namespace portolan::bench::sparse
