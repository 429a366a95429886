// Matrix Market text. What passes our vetting, CHOLMOD must read as a plain reader does.

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include <portolan/bench/kernels/sparse/matrix_market.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/tests/fuzz/target.hpp>

namespace portolan::fuzz {
namespace {

using namespace bench;

struct Entry {
  double sum = 0;
  double size = 0;  ///< of its terms, which bounds the rounding
};
using Entries = std::map<std::pair<int, int>, Entry>;

/// For text that is known to be sound.
Entries read_plainly(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::istringstream lines{text.substr(text.find('%'))};
  std::string banner;
  std::getline(lines, banner);
  const auto says = [&](const char* word) { return banner.find(word) != std::string::npos; };

  Entries entries;
  const auto add = [&](int row, int column, double value) {
    Entry& entry = entries[{row - 1, column - 1}];
    entry = {entry.sum + value, entry.size + std::abs(value)};
  };
  bool sized = false;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words{line};
    int row = 0;
    int column = 0;
    double value = 1;
    if (!(words >> row >> column) || !std::exchange(sized, true)) continue;
    if (!says("pattern")) words >> value;
    add(row, column, value);
    if (says("symmetric") && row != column) add(column, row, says("skew") ? -value : value);
  }
  return entries;
}

[[maybe_unused]] void check_entries(const sparse::Matrix& matrix, const Entries& expected) {
  require(matrix.values.size() == expected.size(), "every entry is read");
  auto next = expected.begin();
  for (int row = 0; row < matrix.rows(); ++row) {
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k, ++next) {
      const auto& [place, entry] = *next;
      require(place == std::pair{row, matrix.indices[k]}, "an entry is in its place");
      require(std::isinf(entry.size) || std::abs(matrix.values[k] - entry.sum) <= 1e-9 * entry.size,
              "an entry has its value");
    }
  }
}

bool check_matrix(std::string_view text) {
  const auto file = unless_refused<InputError>([&] { return sparse::MatrixMarket{as_file(text)}; });
  if (!file) return false;
  const auto [rows, columns, most_entries] = file->shape();
  const Entries expected = read_plainly(std::string{text});
  require(std::ssize(expected) <= most_entries, "the shape bounds the entries");
  for (const auto& [place, entry] : expected) {
    require(place.first >= 0 && place.first < rows && place.second >= 0 && place.second < columns,
            "an entry is within the shape");
  }
#ifdef PORTOLAN_HAS_CHOLMOD
  // The benchmark holds a larger shape against free memory first.
  if (rows + columns < 10'000) check_entries(file->read(), expected);
#endif
  return true;
}

std::vector<std::string> small_matrices() {
  const std::string start = "%%MatrixMarket matrix coordinate ";
  return {start + "real general\n% a note\n3 4 4\n1 1 1.5\n2 4 -2e3\n3 2 +.5\n1 1 2\n",
          start + "integer symmetric\r\n3 3 3\r\n1 1 4\r\n3 1 -2\r\n\r\n3 2 7\r\n",
          start + "real skew-symmetric\n3 3 2\n2 1 1\n3 1\t2",
          "\xEF\xBB\xBF" + start + "PATTERN symmetric\r2 2 2\r1 2\r2 2\r"};
}

}  // namespace

const Target matrices{"matrices", check_matrix, small_matrices};

}  // namespace portolan::fuzz
