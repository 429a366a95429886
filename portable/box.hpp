#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace portolan::portable {

/// A position or a size in N dimensions.
template <std::size_t N>
using Point = std::array<std::int64_t, N>;

/// The cells from `begin` up to, but not including, `end` in each dimension.
template <std::size_t N>
struct Box {
  Point<N> begin{};
  Point<N> end{};

  [[nodiscard]] constexpr std::int64_t extent(std::size_t d) const {
    return end[d] > begin[d] ? end[d] - begin[d] : 0;
  }
  [[nodiscard]] constexpr std::int64_t size() const {
    std::int64_t cells = 1;
    for (std::size_t d = 0; d < N; ++d) cells *= extent(d);
    return cells;
  }
  [[nodiscard]] constexpr bool empty() const { return size() == 0; }
  bool operator==(const Box&) const = default;
};

}  // namespace portolan::portable
