#pragma once
// Random collectives, and their results as one process works them out.

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <portolan/comm/schedule/generate.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::test {

using Bytes = std::vector<std::byte>;

/// All ranks draw the same one from equally seeded generators.
struct Problem {
  Problem(std::mt19937& random, int rank_count, std::size_t most_elements);

  [[nodiscard]] std::size_t element_bytes() const;
  [[nodiscard]] std::size_t block_bytes() const { return count * element_bytes(); }
  /// Floating-point inputs are such that every order of reduction is exact.
  [[nodiscard]] Bytes input(int rank) const;
  /// Empty for a rank that has no output.
  [[nodiscard]] Bytes output(int rank) const;

  int ranks;
  comm::Collective collective;
  comm::Algorithm algorithm;
  int root;
  portable::Arithmetic arithmetic;
  std::size_t count;  ///< Of a block.
  bool in_place;
  std::uint64_t seed;
};

std::ostream& operator<<(std::ostream& out, const Problem& problem);

/// total = total op term, element by element.
void accumulate(portable::Arithmetic arithmetic, std::byte* total, const std::byte* term,
                std::size_t bytes);

}  // namespace portolan::test
