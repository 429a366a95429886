#include <portolan/bench/kernels/sparse/market_text.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench::sparse {
namespace {

using Words = std::vector<std::string_view>;

/// The format's own limit, and CHOLMOD's.
constexpr std::size_t longest_line = 1024;

void split_words(std::string_view line, Words& words) {
  const auto blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  words.clear();
  for (const auto* at = line.begin();
       (at = std::find_if_not(at, line.end(), blank)) != line.end();) {
    const auto* const end = std::find_if(at, line.end(), blank);
    words.emplace_back(at, end);
    at = end;
  }
}

/// As much of a user's word as suits a message.
std::string quoted(std::string_view word) {
  std::string text{word.substr(0, 40)};
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
  return '\'' + text + '\'';
}

template <class T>
std::optional<T> number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

std::int64_t whole(std::string_view word, const char* what, std::int64_t most) {
  const auto value = number<std::int64_t>(word);
  if (value && *value >= 1 && *value <= most) return *value;
  throw InputError{"the {} is {}, not a whole number from 1 to {}", what, quoted(word), most};
}

void check_value(std::string_view word) {
  const double value = number<double>(word).value_or(NAN);
  if (!std::isfinite(value)) {
    throw InputError{"the value is {}, not a finite number such as -1.5e3", quoted(word)};
  }
  if (std::abs(value) >= 1e308) {
    throw InputError{"the value is {}, and from 1e308 on that stands for infinity", quoted(word)};
  }
}

class Vetter {
 public:
  void banner(const Words& words) {
    if (words.empty() || words[0] != "%%matrixmarket") {
      throw InputError{
          "it does not start with %%MatrixMarket; a compressed or UTF-16 file must be converted "
          "first"};
    }
    if (words.size() != 5 || words[1] != "matrix") {
      throw InputError{"expected '%%MatrixMarket matrix coordinate FIELD SYMMETRY'"};
    }
    if (words[2] != "coordinate") {
      throw InputError{"the format is {}, and a sparse matrix has 'coordinate'", quoted(words[2])};
    }
    if (words[3] != "real" && words[3] != "integer" && words[3] != "pattern") {
      throw InputError{"the field is {}, not real, integer or pattern", quoted(words[3])};
    }
    if (words[4] != "general" && words[4] != "symmetric" && words[4] != "skew-symmetric") {
      throw InputError{"the symmetry is {}, not general, symmetric or skew-symmetric",
                       quoted(words[4])};
    }
    has_values_ = words[3] != "pattern";
    mirrored_ = words[4] != "general";
  }

  void data(const Words& words) { stated_.rows == 0 ? sizes(words) : entry(words); }

  [[nodiscard]] Shape finish() const {
    if (stated_.rows == 0) throw InputError{"the file ends before the matrix's size"};
    if (entries_ < stated_.entries) {
      throw InputError{"the file ends after {} of its {} entries", entries_, stated_.entries};
    }
    return {stated_.rows, stated_.columns, entries_ * (mirrored_ ? 2 : 1)};
  }

 private:
  void sizes(const Words& words) {
    if (words.size() != 3) throw InputError{"expected the counts of rows, columns and entries"};
    stated_ = {whole(words[0], "count of rows", max_count),
               whole(words[1], "count of columns", max_count),
               whole(words[2], "count of entries", max_count / (mirrored_ ? 2 : 1))};
    if (mirrored_ && stated_.rows != stated_.columns) {
      throw InputError{"a symmetric matrix must be square"};
    }
  }

  void entry(const Words& words) {
    if (++entries_ > stated_.entries) {
      throw InputError{"there are more than the {} entries that the file states", stated_.entries};
    }
    if (words.size() != (has_values_ ? 3 : 2)) {
      throw InputError{"expected a row{} a column{}, with spaces between",
                       has_values_ ? "," : " and", has_values_ ? " and a value" : ""};
    }
    const std::int64_t row = whole(words[0], "row", stated_.rows);
    const std::int64_t column = whole(words[1], "column", stated_.columns);
    if (has_values_) check_value(words[2]);
    below_ = below_ || row > column;
    above_ = above_ || row < column;
    if (mirrored_ && below_ && above_) {
      throw InputError{"a symmetric file lists one triangle, and this has entries in both"};
    }
  }

  bool has_values_ = true;
  bool mirrored_ = false;
  bool below_ = false;
  bool above_ = false;
  Shape stated_;
  std::int64_t entries_ = 0;
};

}  // namespace

Shape vet_market_text(std::string& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (text.empty()) throw InputError{"the file is empty"};
  Vetter vetter;
  Words words;
  std::int64_t line_number = 0;
  bool has_banner = false;
  try {
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      const std::span line{text.data() + start, end - start};
      start = end + 1;
      ++line_number;
      split_words({line.data(), line.size()}, words);
      if (words.empty()) continue;
      if (!has_banner) {
        for (char& letter : line)
          letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        vetter.banner(words);
        has_banner = true;
      } else if (words.front().starts_with('%')) {
        std::ranges::fill(line, ' ');
      } else if (line.size() > longest_line) {
        throw InputError{"it is longer than {} characters", longest_line};
      } else {
        vetter.data(words);
      }
    }
  } catch (const InputError& error) {
    throw InputError{"line {}: {}", line_number, error.what()};
  }
  const Shape shape = vetter.finish();
  // CHOLMOD knows the banner only at the very start and in this spelling.
  constexpr std::string_view mark = "%%MatrixMarket";
  text.replace(0, text.find('%') + mark.size(), mark);
  return shape;
}

}  // namespace portolan::bench::sparse
