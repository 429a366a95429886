#pragma once

// How a CPU's threads go through a stencil's cells.

#include <algorithm>
#include <cstdint>
#include <utility>

#include <portolan/portable/arch/prefetch.hpp>
#include <portolan/portable/stencil/terms.hpp>

namespace portolan::portable::stencil {

// A thread takes some planes, and goes through them one band of rows at a time, so that what the
// band needs again stays in its second-level cache.
template <Stencil Kind, Stores Store>
struct Bands {
  static constexpr bool keeps_sums = Kind == Stencil::twenty_seven_point;
  // Few of a stencil's loads are aligned, and packs of 64 bytes would each span two cache lines.
  static constexpr int lanes = std::min(arch::host_vector_bytes, 32) / sizeof(double);
  using Pack = arch::HostPack<double, lanes>;
  static constexpr std::int64_t line_cells = 8;
  static constexpr std::int64_t band_cells = keeps_sums ? 8 << 10 : 16 << 10;
  static constexpr std::int64_t longest_row = keeps_sums ? 1 << 10 : 1 << 30;
  static constexpr std::int64_t prefetch_cells = 1 << 10;

  Slab slab;
  std::int64_t parts;

  static void launch(const Space& space, const Slab& slab) {
    const Bands bands{slab, space.concurrency()};
    Kokkos::parallel_for(
        "portolan::jacobi",
        Kokkos::RangePolicy<Space>{space, 0, static_cast<std::size_t>(bands.parts)}, bands);
  }

  // Stores `value(P{}, i)` as the cells from i on of row j in plane k; P is a pack or a double.
  //
  // Prefetches for a row further on: what it will be the first to read, `lead` cells beyond itself,
  // and the lines at its ends, which it shares with ghosts and so cannot stream.
  template <class Value>
  [[gnu::always_inline]] static void write_row(const Slab& band, std::int64_t k, std::int64_t j,
                                               std::int64_t lead, const Value& value) {
    constexpr std::int64_t bytes = sizeof(double);
    const std::int64_t length = band.length;
    const std::int64_t rows_ahead = std::clamp<std::uint32_t>(prefetch_cells / band.length, 1, 16);
    const std::int64_t wrap = j + rows_ahead < band.rows ? 0 : band.plane - band.rows * band.row;
    const std::int64_t ahead = (rows_ahead * band.row + wrap) * bytes;
    const double* const from = band.from + k * band.plane + j * band.row;
    double* const to = band.to + k * band.plane + j * band.row;
    for (const std::int64_t edge : {std::int64_t{0}, length - 1}) {
      arch::prefetch_line<arch::Intent::write>(to + edge, ahead);
      arch::prefetch_line(from + edge, ahead + lead * bytes);
    }
    std::int64_t i = 0;
    for (; i < length && reinterpret_cast<std::uintptr_t>(to + i) % (line_cells * bytes) != 0;
         ++i) {
      to[i] = value(0.0, i);
    }
    for (; i + line_cells <= length; i += line_cells) {
      arch::prefetch_line(from + i, ahead + lead * bytes);
      Pack values[line_cells / lanes];
      for (std::int64_t p = 0; p * lanes < line_cells; ++p)
        values[p] = value(Pack{}, i + p * lanes);
      for (std::int64_t p = 0; p * lanes < line_cells; ++p) {
        Store == Stores::streaming ? arch::store_streaming(to + i + p * lanes, values[p])
                                   : arch::store(to + i + p * lanes, values[p]);
      }
    }
    for (; i < length; ++i) to[i] = value(0.0, i);
  }

  static void update_directly(const Slab band) {
    for (std::int64_t k = 0; k < band.planes; ++k) {
      for (std::int64_t j = 0; j < band.rows; ++j) {
        write_row(band, k, j, band.plane, [&]<class P>(P, std::int64_t i) {
          return update<Kind, P, 1>(band, k * band.plane + j * band.row + i)[0];
        });
      }
    }
  }

  // The sum of the last two terms at a place and the next, which then replaces the older one.
  template <class P>
  static P roll(double* older, const double* newer, P next) {
    const P sum = arch::load<P>(older) + arch::load<P>(newer) + next;
    arch::store(older, next);
    return sum;
  }

  // Each sum over three cells serves three rows, and each sum over nine serves three planes.
  // Keeping the last two of each leaves 7 loads for a cell, in place of 27.
  static void update_from_sums(const Slab band) {
    double threes[2][longest_row + line_cells];
    double nines[2][band_cells + line_cells];
    for (std::int64_t k = -1; k <= band.planes; ++k) {
      const double* const plane = band.from + k * band.plane;
      for (const std::int64_t j : {-1, 0}) {
        for (std::int64_t i = 0; i < band.length; ++i) {
          threes[j & 1][i] = three<double>(plane + j * band.row + i, {});
        }
      }
      for (std::int64_t j = 0; j < band.rows; ++j) {
        const double* const next_row = plane + (j + 1) * band.row;
        const auto nine = [&]<class P>(P, std::int64_t i) {
          return roll(threes[~j & 1] + i, threes[j & 1] + i, three<P>(next_row + i, {}));
        };
        double* const older = nines[k & 1] + j * band.length;
        const double* const newer = nines[~k & 1] + j * band.length;
        if (k < 1) {
          for (std::int64_t i = 0; i < band.length; ++i) older[i] = nine(0.0, i);
          continue;
        }
        write_row(band, k - 1, j, band.plane + band.row, [&](auto pack, std::int64_t i) {
          return (1.0 / 27) * roll(older + i, newer + i, nine(pack, i));
        });
      }
    }
  }

  void operator()(std::int64_t part) const {
    // A slab of few planes is divided by rows instead.
    const bool by_planes = slab.planes >= std::min<std::int64_t>(slab.rows, 4 * parts);
    const auto share = [&](std::int64_t count, bool divided) {
      return divided ? std::pair{count * part / parts, count * (part + 1) / parts}
                     : std::pair{std::int64_t{0}, count};
    };
    const auto [first_plane, last_plane] = share(slab.planes, by_planes);
    const auto [first_row, last_row] = share(slab.rows, !by_planes);
    for (std::int64_t i = 0; i < slab.length; i += longest_row) {
      const std::int64_t length = std::min(slab.length - i, longest_row);
      const std::int64_t rows = std::max<std::int64_t>(band_cells / length, 4);
      for (std::int64_t j = first_row; j < last_row; j += rows) {
        const std::int64_t at = first_plane * slab.plane + j * slab.row + i;
        const Slab band{slab.from + at,
                        slab.to + at,
                        slab.row,
                        slab.plane,
                        static_cast<std::uint32_t>(length),
                        static_cast<std::uint32_t>(std::min(rows, last_row - j)),
                        static_cast<std::uint32_t>(last_plane - first_plane)};
        if constexpr (keeps_sums) {
          update_from_sums(band);
        } else {
          update_directly(band);
        }
      }
    }
    if constexpr (Store == Stores::streaming) arch::finish_streaming();
  }
};

}  // namespace portolan::portable::stencil
