#include <portolan/bench/payload/values.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace portolan::bench::payload {
namespace {

constexpr int poison_byte = 0xEE;  // negative as an int or a double, and above any byte's value

/// Work is done in chunks that stay in L1, so that a check evicts little but its own data.
constexpr std::size_t chunk_elements = 1024;

/// The values from element `first` on.
template <class T>
void generate(Seed seed, std::size_t first, std::span<T> values) {
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  std::uint64_t mixed = 0;
  for (const std::uint64_t part : {static_cast<std::uint64_t>(seed.rank), std::uint64_t{seed.slot},
                                   seed.round, std::uint64_t{first}}) {
    mixed = (mixed + part + 1) * golden;
    mixed ^= mixed >> 32U;
  }
  auto bits = static_cast<std::uint32_t>(mixed);
  for (T& value : values) {
    bits += static_cast<std::uint32_t>(golden >> 32U);
    value = static_cast<T>(1 + static_cast<std::int32_t>(bits >> (sizeof(T) == 1 ? 25U : 18U)));
  }
}

template <class T>
void combine(const Expectation& expected, bool first, std::span<const T> arriving,
             std::span<const T> found, std::span<T> wanted) {
  const auto each = [&](auto rule) {
    for (std::size_t i = 0; i < wanted.size(); ++i)
      wanted[i] = rule(wanted[i], arriving[i], found[i]);
  };
  if (expected.combine == Combine::replace) {
    // Any of several arrivals may have been the last.
    each([first](T old, T fresh, T seen) { return first || seen == fresh ? fresh : old; });
  } else if constexpr (std::is_arithmetic_v<T>) {
    const auto times = static_cast<T>(expected.times);
    if (expected.combine == Combine::sum)
      each([=](T old, T fresh, T) { return old + times * fresh; });
    if (expected.combine == Combine::max)
      each([](T old, T fresh, T) { return std::max(old, fresh); });
    if (expected.combine == Combine::min)
      each([](T old, T fresh, T) { return std::min(old, fresh); });
  }
}

template <class T>
std::size_t count_wrong_in_chunk(std::span<const T> found, std::size_t first,
                                 const Expectation& expected) {
  std::array<std::array<T, chunk_elements>, 3> scratch;
  const std::span initial{scratch[0].data(), found.size()};
  const std::span arriving{scratch[1].data(), found.size()};
  const std::span wanted{scratch[2].data(), found.size()};
  expected.initial ? generate(*expected.initial, first, initial)
                   : poison(std::as_writable_bytes(initial));
  std::ranges::copy(initial, wanted.begin());
  for (std::size_t a = 0; a < expected.arrivals.size() && expected.times > 0; ++a) {
    generate(expected.arrivals[a], first, arriving);
    combine<T>(expected, a == 0, arriving, found, wanted);
  }
  if (const auto [block, period] = expected.gaps; period > 0) {
    for (std::size_t i = 0, phase = first % period; i < found.size(); ++i) {
      if (phase >= block) wanted[i] = initial[i];
      if (++phase == period) phase = 0;
    }
  }
  if (std::memcmp(found.data(), wanted.data(), found.size_bytes()) == 0) return 0;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < found.size(); ++i) wrong += found[i] != wanted[i] ? 1 : 0;
  return wrong;
}

/// Calls `function(chunk, index of its first element)` for all of `bytes`, seen as T.
template <class T, class Byte, class Function>
void for_each_chunk(std::span<Byte> bytes, Function function) {
  const std::span all{reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  for (std::size_t first = 0; first < all.size(); first += chunk_elements) {
    function(all.subspan(first, std::min(chunk_elements, all.size() - first)), first);
  }
}

}  // namespace

void fill(std::span<std::byte> bytes, Element element, Seed seed) {
  visit(element, [&]<class T>(T) {
    for_each_chunk<T>(bytes,
                      [&](std::span<T> chunk, std::size_t first) { generate(seed, first, chunk); });
  });
}

void poison(std::span<std::byte> bytes) { std::ranges::fill(bytes, std::byte{poison_byte}); }

std::size_t count_wrong(std::span<const std::byte> bytes, const Expectation& expected) {
  std::size_t wrong = 0;
  visit(expected.element, [&]<class T>(T) {
    for_each_chunk<const T>(bytes, [&](std::span<const T> chunk, std::size_t first) {
      wrong += count_wrong_in_chunk(chunk, first, expected);
    });
  });
  return wrong;
}

}  // namespace portolan::bench::payload
