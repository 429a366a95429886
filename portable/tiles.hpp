#pragma once
// A kernel that stages its inputs through team scratch, a tile at a time.

#include <cstddef>

#include <portolan/portable/array.hpp>

namespace portolan::portable {

/// Tiles and arrays are multiples of this many bytes.
inline constexpr std::size_t tile_grain_bytes = 512;

enum class Buffering {
  single = 1,   ///< a team loads a tile, then computes on it
  twofold = 2,  ///< it loads the next tile while it computes on this one
};

struct TileShape {
  std::size_t tile_bytes = tile_grain_bytes;
  int inputs = 2;  ///< input tiles for each output tile
  Buffering buffering = Buffering::single;
  int steps = 0;  ///< multiply-adds on each output
  int teams = 1;  ///< each takes a run of tiles; one for each thread or multiprocessor

  [[nodiscard]] std::size_t scratch_bytes() const {
    return tile_bytes * inputs * static_cast<std::size_t>(buffering);
  }
};

/// x = scale x + shift
struct TileStep {
  double scale = 1;
  double shift = 1;
};

/// The most scratch that a shape may take.
std::size_t max_tile_scratch_bytes();

/// Queues out[i] = the sum of element i of each input, put through `shape.steps` steps. `in` holds
/// the inputs end to end. Throws std::invalid_argument if the sizes do not fit the shape.
void tiles(const Space& space, const TileShape& shape, TileStep step, const Array<double>& in,
           const Array<double>& out);

}  // namespace portolan::portable
