#pragma once
// A rank's cells as the halo benchmarks see them, worked out without the library's patterns.

#include <cstdint>
#include <string>
#include <vector>

#include <portolan/bench/halo/visit.hpp>
#include <portolan/bench/harness/state.hpp>
#include <portolan/comm/halo.hpp>

namespace portolan::bench::halo {

/// Equal pieces for all ranks. Fewer than three extents leave the slowest dimensions at one cell.
class Domain {
 public:
  struct Options {
    int width = 1;
    bool periodic = true;
    bool left = false;  ///< LayoutLeft, whose memory order is the reverse of its index order
  };

  /// Collective. Reads the axis `cells`, and takes the rank grid from MPI_Dims_create.
  Domain(const State& state, const Options& options);

  [[nodiscard]] const comm::Grid<3>& grid() const { return grid_; }
  [[nodiscard]] const std::array<int, 3>& widths() const { return widths_; }
  [[nodiscard]] std::string rank_grid() const;

  /// Turns index order into memory order, and back.
  template <class T>
  [[nodiscard]] std::array<T, 3> reordered(std::array<T, 3> values) const {
    if (options_.left) std::swap(values[0], values[2]);
    return values;
  }

  /// What a kernel needs to know, in memory order.
  struct Geometry {
    Triple owned;
    Triple width;
    Triple origin;  ///< the global index of the first owned cell
    Triple global;
    bool periodic;

    [[nodiscard]] KOKKOS_FUNCTION std::int64_t padded(int d) const {
      return owned[d] + 2 * width[d];
    }
    [[nodiscard]] KOKKOS_FUNCTION std::int64_t offset(const Triple& at) const {
      return (at[0] * padded(1) + at[1]) * padded(2) + at[2];
    }
    /// The number of the cell in the whole grid, or -1 beyond a physical boundary.
    [[nodiscard]] KOKKOS_FUNCTION std::int64_t global_index(const Triple& at) const {
      std::int64_t index = 0;
      for (int d = 0; d < 3; ++d) {
        const std::int64_t x = origin[d] + at[d] - width[d];
        const std::int64_t wrap = x < 0 ? global[d] : x >= global[d] ? -global[d] : 0;
        if (wrap != 0 && !periodic) return -1;
        index = index * global[d] + x + wrap;
      }
      return index;
    }
  };
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// Owned cells and ghosts.
  [[nodiscard]] Cells all() const;
  /// The ghosts and as many layers of owned cells, in boxes that do not overlap.
  [[nodiscard]] std::vector<Cells> shell() const;

 private:
  Options options_;
  std::array<int, 3> widths_{};
  comm::Grid<3> grid_;
  Geometry geometry_{};
};

}  // namespace portolan::bench::halo
