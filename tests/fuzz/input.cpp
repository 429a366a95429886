#include <algorithm>
#include <fstream>

#include <sys/mman.h>

#include <portolan/tests/fuzz/target.hpp>

namespace portolan::fuzz {
namespace {

constexpr std::string_view digits = "0123456789.";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz_/";

// clang-format off
constexpr std::array limits{
    "0", "1", "2", "3", "-1", "0.5", "257", "1025", "2147483647", "2147483648", "4294967296",
    "1125899906842624", "4611686018427387904", "9223372036854775807", "9223372036854775808",
    "1e308", "1e-308", "5e-324", "null"};
// clang-format on

struct Span {
  std::size_t start;
  std::size_t length;
};

/// The first run of characters among `set` that ends after `at`.
Span run_of(std::string_view set, const std::string& text, std::size_t at) {
  const std::size_t inside = std::min(text.find_first_of(set, at), text.size());
  const std::size_t start = inside == 0 ? 0 : text.find_last_not_of(set, inside - 1) + 1;
  return {start, std::min(text.find_first_not_of(set, inside), text.size()) - start};
}

Span line_at(const std::string& text, std::size_t at) {
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  return {start, std::min(text.find('\n', at), text.size()) + 1 - start};
}

}  // namespace

void mutate(std::string& text, std::mt19937& random) {
  const auto anywhere = [&] { return random() % (text.size() + 1); };
  const auto copy = [&](Span span) { return text.substr(span.start, span.length); };
  const auto replace = [&](Span span, const std::string& with) {
    text.replace(span.start, span.length, with);
  };
  const std::size_t at = anywhere();
  switch (random() % 8) {
    case 0:
      return replace({at, random() % 2}, std::string(1, static_cast<char>(random())));
    case 1:
      return replace(line_at(text, at), "");
    case 2:
      return replace({line_at(text, at).start, 0}, copy(line_at(text, anywhere())));
    case 3:
      return replace(run_of(letters, text, at), copy(run_of(letters, text, anywhere())));
    case 4:
      return replace(run_of(digits, text, at), copy(run_of(digits, text, anywhere())));
    default:
      return replace(run_of(digits, text, at), limits.at(random() % limits.size()));
  }
}

std::filesystem::path as_file(std::string_view text) {
  static const std::string path =
      "/proc/self/fd/" + std::to_string(memfd_create("input", MFD_CLOEXEC));
  std::ofstream{path, std::ios::binary} << text;
  return path;
}

}  // namespace portolan::fuzz
