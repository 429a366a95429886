#pragma once
// What messages hold, and what must arrive.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace portolan::bench::payload {

enum class Element { byte, int32, float64 };

/// Calls `function` with a value of the element's type.
template <class Function>
auto visit(Element element, Function function) {
  if (element == Element::byte) return function(std::byte{});
  if (element == Element::int32) return function(std::int32_t{});
  return function(double{});
}

/// Whose values these are. Data from another rank, slot or round fails the check.
struct Seed {
  int rank = 0;
  std::size_t slot = 0;
  std::uint64_t round = 0;
};

/// Values are whole numbers of 14 bits at most, so this many of them add up exactly in any order.
inline constexpr std::int64_t most_summands = 1 << 16;

void fill(std::span<std::byte> bytes, Element element, Seed seed);
/// Fills with what `fill` never gives.
void poison(std::span<std::byte> bytes);

/// How arriving values meet those in place. Bytes can only be replaced.
enum class Combine { replace, sum, max, min };

/// Which elements travel: the first `block` of each `period`. A period of 0 means all.
struct Gaps {
  std::size_t block = 0;
  std::size_t period = 0;
};

struct Expectation {
  Element element = Element::byte;
  std::optional<Seed> initial;  ///< what was filled in beforehand; otherwise poison
  std::vector<Seed> arrivals;   ///< in any order
  Combine combine = Combine::replace;
  std::int64_t times = 1;  ///< how often each of them arrived
  Gaps gaps;
};

/// The number of elements that differ from what is expected.
std::size_t count_wrong(std::span<const std::byte> bytes, const Expectation& expected);

}  // namespace portolan::bench::payload
