#pragma once
// A kernel whose ratio of arithmetic to memory traffic is a parameter. docs/benchmarks.md defines
// it.

#include <cstddef>
#include <cstdint>

#include <portolan/portable/array.hpp>

namespace portolan::portable {

inline constexpr int max_chains = 8;

/// The letters are those of the `bytes_and_flops` command line.
struct BytesAndFlopsShape {
  int rows = 1;              ///< N: one team works on each
  std::int64_t columns = 1;  ///< K
  std::int64_t passes = 1;   ///< R
  int stride = 1;            ///< D: elements from one column to the next
  int chains = 1;            ///< U: 1 to `max_chains`
  int steps = 1;             ///< F
  int team_size = 1;         ///< T
  int scratch_bytes = 0;     ///< S: unused, but it limits how many teams share a multiprocessor

  /// Elements from one row to the next. On a GPU rows start on 16-byte bounds, for its packs.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::size_t pitch() const {
    constexpr std::size_t grain = arch::on_gpu ? 4 : 1;
    return (static_cast<std::size_t>(columns * stride) + grain - 1) / grain * grain;
  }
  /// The size of each array.
  [[nodiscard]] std::size_t elements() const { return rows * pitch(); }
};

/// For float, double, std::uint32_t and std::uint64_t. Unsigned integers wrap where signed ones
/// would overflow, with the same instructions.
template <class T>
struct BytesAndFlops {
  /// Each chain starts this far above the one before.
  static constexpr T chain_offset = 3;

  /// For each element, starts `chains` chains at a, a + 3, a + 6, ..., does `x += b * x` `steps`
  /// times on each, and stores their sum, taken in order, in c. Does not fence.
  static void run(const Space& space, const BytesAndFlopsShape& shape, const Array<T>& a,
                  const Array<T>& b, const Array<T>& c);

  /// The largest team that `run` can have with this shape's chains, stride and scratch.
  static int max_team_size(const Space& space, const BytesAndFlopsShape& shape);
};

/// The most scratch that a team can ask for.
int max_scratch_bytes();

extern template struct BytesAndFlops<float>;
extern template struct BytesAndFlops<double>;
extern template struct BytesAndFlops<std::uint32_t>;
extern template struct BytesAndFlops<std::uint64_t>;

}  // namespace portolan::portable
