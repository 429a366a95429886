#include <portolan/bench/results/units.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {
namespace {

constexpr std::string_view prefixes = "KMGT";

/// The power of two that a suffix such as "", "B", "k" or "MiB" stands for.
std::optional<int> suffix_exponent(std::string_view typed) {
  std::string suffix{typed};
  for (char& letter : suffix) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  if (suffix.empty() || suffix == "B") return 0;
  const std::size_t prefix = prefixes.find(suffix.front());
  const std::string rest = suffix.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "B" || rest == "IB")) {
    return std::nullopt;
  }
  return 10 * (static_cast<int>(prefix) + 1);
}

/// `value` in the largest of `units`, each `step` times the last, that leaves it at 1 or more.
template <std::size_t N>
std::string in_units(double value, double step, const std::array<std::string_view, N>& units) {
  std::size_t unit = 0;
  for (; unit + 1 < N && std::abs(value) >= 999.5; ++unit) value /= step;
  if (std::abs(value) >= 999.5) return fmt::format("{:.0f} {}", value, units[unit]);
  return fmt::format("{:.3g} {}", value, units[unit]);
}

}  // namespace

std::int64_t parse_size(std::string_view text) {
  if (text.starts_with('-')) throw InputError{"'{}' is negative", text};
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const auto exponent = suffix_exponent(text.substr(digits.size()));
  long double number = 0;  // holds every 63-bit integer exactly
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (digits.empty() || !exponent || end != digits.end()) {
    throw InputError{"'{}' is not a number such as 4096, 64K or 1.5G", text};
  }
  number = std::ldexp(number, *exponent);
  if (error != std::errc{} || number >= 0x1p63L) throw InputError{"'{}' is beyond 2^63", text};
  if (number != std::floor(number)) throw InputError{"'{}' is not a whole number", text};
  return static_cast<std::int64_t>(number);
}

std::vector<std::int64_t> parse_size_range(std::string_view text) {
  const auto ends = split(text, ':');
  if (ends.size() > 2) throw InputError{"'{}' is not a range such as 8:64M", text};
  const std::int64_t last = parse_size(ends.back());
  std::vector<std::int64_t> sizes{parse_size(ends.front())};
  if (sizes.front() > last) throw InputError{"the range '{}' ends before it starts", text};
  if (sizes.back() == 0 && last > 0) sizes.push_back(1);
  while (sizes.back() > 0 && sizes.back() <= last / 2) sizes.push_back(2 * sizes.back());
  return sizes;
}

std::vector<std::int64_t> parse_extents(std::string_view text) {
  std::vector<std::int64_t> extents;
  for (const std::string_view piece : split(text, 'x')) {
    std::int64_t extent = 0;
    const auto [end, error] = std::from_chars(piece.begin(), piece.end(), extent);
    if (error != std::errc{} || end != piece.end() || extent < 1 || extents.size() == 3) {
      throw InputError{"'{}' is not one to three positive extents such as 64x64x64", text};
    }
    extents.push_back(extent);
  }
  return extents;
}

std::string exact_size(std::int64_t size) {
  std::size_t steps = 0;
  for (; size > 0 && size % 1024 == 0 && steps < prefixes.size(); ++steps) size /= 1024;
  return steps == 0 ? std::to_string(size) : fmt::format("{}{}", size, prefixes[steps - 1]);
}

std::string readable_bytes(double bytes) {
  return in_units<5>(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string readable_seconds(double seconds) {
  return in_units<4>(seconds * 1e9, 1000, {"ns", "us", "ms", "s"});
}

std::string readable_number(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::clamp(3 - magnitude, 0, 9));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find(separator); at != std::string_view::npos;
       at = text.find(separator)) {
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(text);
  return pieces;
}

}  // namespace portolan::bench
