#include <portolan/portable/tiles.hpp>

#include <stdexcept>

#include <portolan/portable/arch/async_copy.hpp>
#include <portolan/portable/arch/optimiser.hpp>

namespace portolan::portable {
namespace {

constexpr int team_size = arch::on_gpu ? 512 : 1;
using Policy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<team_size, 1>>;
using Team = Policy::member_type;
using Pack = arch::Pack<double>;

/// A thread works on a block at a time: on a CPU, enough packs to fill its pipelines.
constexpr int lanes = arch::pack_lanes<double>;
constexpr int packs = arch::on_gpu ? 1 : 8;
constexpr int block = packs * lanes;
constexpr std::size_t alignment = 64;

struct TileKernel {
  TileShape shape;
  TileStep step;
  const double* in;
  double* out;
  std::size_t size;
  int tile;  ///< elements
  int scratch_bytes;

  KOKKOS_FORCEINLINE_FUNCTION void fetch(double* to, std::size_t first) const {
    PORTOLAN_UNROLL_ON_GPU(1)
    for (int input = 0; input < shape.inputs; ++input, to += tile, first += size) {
      PORTOLAN_UNROLL(8)
      for (int at = 0; at < block; at += lanes) arch::start_copy(to + at, in + first + at);
    }
  }

  /// A CPU waits for what it copies, unless it has asked for it a few blocks before.
  KOKKOS_FORCEINLINE_FUNCTION void fetch_between_blocks(double* to, std::size_t first) const {
    constexpr std::size_t ahead = std::size_t{4} * block;
    for (int input = 0; input < shape.inputs && first + ahead < size; ++input) {
      arch::announce_copy(in + input * size + first + ahead, block);
    }
    fetch(to, first);
  }

  KOKKOS_FORCEINLINE_FUNCTION void compute(const double* from, double* to) const {
    Pack x[packs];
    PORTOLAN_UNROLL(8)
    for (std::ptrdiff_t p = 0; p < packs; ++p) x[p] = arch::load<Pack>(from + p * lanes);
    PORTOLAN_UNROLL_ON_GPU(1)
    for (int input = 1; input < shape.inputs; ++input) {
      from += tile;
      PORTOLAN_UNROLL(8)
      for (std::ptrdiff_t p = 0; p < packs; ++p) x[p] = x[p] + arch::load<Pack>(from + p * lanes);
    }
    PORTOLAN_UNROLL_ON_GPU(8)
    for (int s = 0; s < shape.steps; ++s) {
      PORTOLAN_UNROLL(8)
      for (Pack& each : x) each = step.shift + step.scale * each;
    }
    PORTOLAN_UNROLL(8)
    for (std::ptrdiff_t p = 0; p < packs; ++p) arch::store(to + p * lanes, x[p]);
  }

  /// Starts loading `length` elements of each input.
  KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, double* buffer, std::size_t first,
                                        int length) const {
    for (int at = team.team_rank() * block; at < length; at += team_size * block) {
      fetch(buffer + at, first + at);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, double* current) const {
    const bool twofold = shape.buffering == Buffering::twofold;
    double* spare = twofold ? current + std::ptrdiff_t{tile} * shape.inputs : current;
    constexpr std::size_t grain = tile_grain_bytes / sizeof(double);
    std::size_t first = size / grain * team.league_rank() / team.league_size() * grain;
    const std::size_t end = size / grain * (team.league_rank() + 1) / team.league_size() * grain;
    const auto length_at = [&](std::size_t at) {
      return at + tile <= end ? tile : static_cast<int>(end - at);
    };
    int length = length_at(first);
    load(team, current, first, length);
    while (length > 0) {
      arch::finish_copies();
      team.team_barrier();
      const std::size_t next = first + length;
      const int next_length = length_at(next);
      if (twofold && arch::copies_run_alone) load(team, spare, next, next_length);
      // Threads go in the opposite order to the loads', so each computes on what others loaded.
      for (int at = (team_size - 1 - team.team_rank()) * block; at < length;
           at += team_size * block) {
        if (twofold && !arch::copies_run_alone && at < next_length) {
          fetch_between_blocks(spare + at, next + at);
        }
        compute(current + at, out + first + at);
      }
      if (!twofold) {
        team.team_barrier();
        load(team, spare, next, next_length);
      }
      double* const used = current;
      current = spare;
      spare = used;
      first = next;
      length = next_length;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const TileKernel copy = *this;  // which stores cannot change
    auto* const start =
        static_cast<char*>(team.team_scratch(int{arch::scratch_level}).get_shmem(scratch_bytes));
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(start) % alignment;
    copy.run(team, reinterpret_cast<double*>(start + gap));
  }
};

PORTOLAN_KEEPS_ITS_NAME void launch(const Space& space, const TileKernel& kernel) {
  Policy teams{space, kernel.shape.teams, team_size};
  teams.set_scratch_size(arch::scratch_level, Kokkos::PerTeam(kernel.scratch_bytes));
  Kokkos::parallel_for("portolan::tiles", teams, kernel);
}

}  // namespace

std::size_t max_tile_scratch_bytes() {
  return Policy::scratch_size_max(arch::scratch_level) - alignment;
}

void tiles(const Space& space, const TileShape& shape, TileStep step, const Array<double>& in,
           const Array<double>& out) {
  if (shape.tile_bytes == 0 || shape.tile_bytes % tile_grain_bytes != 0 ||
      out.size() * sizeof(double) % tile_grain_bytes != 0) {
    throw std::invalid_argument{"tiles and arrays must be multiples of 512 bytes"};
  }
  if (shape.inputs < 1 || shape.teams < 1 || in.size() != out.size() * shape.inputs) {
    throw std::invalid_argument{"tiles need a team, and inputs that each match the output"};
  }
  if (shape.scratch_bytes() > max_tile_scratch_bytes()) {
    throw std::invalid_argument{"the tiles do not fit in a team's scratch"};
  }
  const TileKernel kernel{shape,
                          step,
                          in.data(),
                          out.data(),
                          out.size(),
                          static_cast<int>(shape.tile_bytes / sizeof(double)),
                          static_cast<int>(shape.scratch_bytes() + alignment)};
  launch(space, kernel);
}

}  // namespace portolan::portable
