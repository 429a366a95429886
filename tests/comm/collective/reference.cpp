#include <algorithm>
#include <cstring>
#include <ostream>

#include "reference.hpp"

namespace portolan::test {
namespace {

using comm::Collective;
using portable::Reduction;

template <class T>
T combine(Reduction reduction, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  const auto x = static_cast<Wide>(a);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  const auto y = static_cast<Wide>(b);  // NOLINT(bugprone-signed-char-misuse)
  if (reduction == Reduction::sum) return static_cast<T>(x + y);
  if (reduction == Reduction::product) return static_cast<T>(x * y);
  return reduction == Reduction::min ? std::min(a, b) : std::max(a, b);
}

/// Small numbers of both signs, but for integers that are compared, which use all their bits.
template <class T>
T value_from(std::uint64_t hash, Reduction reduction) {
  if (std::is_integral_v<T> && (reduction == Reduction::min || reduction == Reduction::max)) {
    return static_cast<T>(hash >> 7U);
  }
  const int magnitude = 1 + static_cast<int>(hash >> 40U) % (reduction == Reduction::sum ? 5 : 2);
  return static_cast<T>(std::is_signed_v<T> && (hash >> 33U) % 2 == 0 ? -magnitude : magnitude);
}

Bytes block_of(const Problem& problem, int rank, int block) {
  Bytes bytes(problem.block_bytes());
  const std::uint64_t seed = comm::mix(comm::mix(problem.seed, rank), block);
  portable::with_type(problem.arithmetic.number, [&]<class T>(T) {
    for (std::size_t i = 0; i < problem.count; ++i) {
      const T value = value_from<T>(comm::mix(comm::mix(seed, i), 0), problem.arithmetic.reduction);
      std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
    }
  });
  return bytes;
}

}  // namespace

Problem::Problem(std::mt19937& random, int rank_count, std::size_t most_elements)
    : ranks{rank_count},
      collective{comm::all_collectives.at(random() % comm::all_collectives.size())},
      algorithm{algorithms_for(collective)[random() % algorithms_for(collective).size()]},
      root{has_root(collective) ? static_cast<int>(random() % ranks) : 0},
      arithmetic{static_cast<portable::Number>(random() % 10),
                 reduces(collective) ? static_cast<Reduction>(random() % 4) : Reduction::max},
      count{random() % (most_elements + 1)},
      in_place{random() % 2 == 0},
      seed{random()} {
  count >>= random() % std::bit_width(most_elements);
}

std::size_t Problem::element_bytes() const { return portable::size_of(arithmetic.number); }

Bytes Problem::input(int rank) const {
  Bytes bytes;
  for (int block = 0; block < input_blocks(collective, ranks); ++block) {
    const Bytes part = block_of(*this, rank, block);
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes;
}

Bytes Problem::output(int rank) const {
  if (!has_output(collective, rank, root)) return {};
  if (collective == Collective::broadcast) return input(root);
  const int block = input_blocks(collective, ranks) > 1 ? rank : 0;
  Bytes bytes = block_of(*this, 0, block);
  for (int other = 1; other < ranks; ++other) {
    const Bytes part = block_of(*this, other, block);
    if (reduces(collective)) {
      accumulate(arithmetic, bytes.data(), part.data(), part.size());
    } else {
      bytes.insert(bytes.end(), part.begin(), part.end());
    }
  }
  return bytes;
}

std::ostream& operator<<(std::ostream& out, const Problem& problem) {
  return out << name_of(problem.collective) << " of " << problem.count << " x number "
             << static_cast<int>(problem.arithmetic.number) << ", reduction "
             << static_cast<int>(problem.arithmetic.reduction) << ", root " << problem.root
             << " of " << problem.ranks << (problem.in_place ? ", in place, " : ", ")
             << name_of(problem.algorithm);
}

void accumulate(portable::Arithmetic arithmetic, std::byte* total, const std::byte* term,
                std::size_t bytes) {
  portable::with_type(arithmetic.number, [&]<class T>(T a) {
    for (std::size_t at = 0; at < bytes; at += sizeof(T)) {
      T b{};
      std::memcpy(&a, total + at, sizeof(T));
      std::memcpy(&b, term + at, sizeof(T));
      a = combine(arithmetic.reduction, a, b);
      std::memcpy(total + at, &a, sizeof(T));
    }
  });
}

}  // namespace portolan::test
