#include <portolan/bench/harness/suggest.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace portolan::bench {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  std::size_t least = std::min<std::size_t>(typed.size() / 2, 3) + 1;
  std::string text;
  for (const std::string& name : known) {
    const std::string_view last_part = std::string_view{name}.substr(name.find('/') + 1);
    const auto distance = std::min(edit_distance(typed, name), edit_distance(typed, last_part));
    if (distance < least) {
      least = distance;
      text = "; did you mean '" + name + "'?";
    }
  }
  return text;
}

}  // namespace portolan::bench
