// kernels/tiles

#include <portolan/portable/tiles.hpp>

#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/bench/kernels/operands.hpp>

namespace portolan::bench::kernels {
namespace {

struct Expected {
  Values in;
  std::size_t size;
  int inputs;
  int steps;

  KOKKOS_INLINE_FUNCTION double operator()(std::size_t i) const {
    double sum = steps;
    for (int input = 0; input < inputs; ++input) sum += in(i + input * size);
    return sum;
  }
};

std::size_t in_grains(std::size_t bytes) {
  return (bytes + portable::tile_grain_bytes - 1) / portable::tile_grain_bytes;
}

}  // namespace

void tiles(State& state) {
  const portable::TileShape shape{
      .tile_bytes = state.get<std::size_t>("tile"),
      .inputs = state.get<int>("inputs"),
      .buffering = static_cast<portable::Buffering>(state.get<int>("buffers")),
      .steps = state.get<int>("steps"),
      .teams = portable::arch::on_gpu ? state.machine().device().cores
                                      : static_cast<int>(portable::Space{}.concurrency())};
  const std::size_t most = portable::max_tile_scratch_bytes();
  state.skip_if(shape.tile_bytes % portable::tile_grain_bytes != 0,
                "a tile is a multiple of 512 bytes");
  state.skip_if(shape.scratch_bytes() > most,
                "a team has at most " + std::to_string(most) + " bytes of scratch");
  const std::size_t size =
      state.share(in_grains(state.get<std::size_t>("bytes"))) * portable::tile_grain_bytes / 8;
  const double bytes = 8.0 * static_cast<double>(size) * (shape.inputs + 1);
  state.needs({.device = bytes + static_cast<double>(shape.scratch_bytes()) * shape.teams});

  const Expected expected{Values{5}, size, shape.inputs, shape.steps};
  const auto in = filled<double>("in", size * shape.inputs, expected.in);
  const auto out = filled<double>("out", size, Poison{});
  state.moves_bytes(bytes);
  state.does(static_cast<double>(size) * (shape.inputs - 1 + 2.0 * shape.steps),
             Operations::floating_point);
  state.measure([&] { portable::tiles({}, shape, {.scale = 1, .shift = 1}, in, out); });
  state.verify(count_wrong(out, expected));

  // What `portolan predict tile` needs. A CPU's scratch is fast only while it stays in L1.
  const auto& caches = state.machine().device().caches;
  const bool in_l1 = !portable::arch::on_gpu && !caches.empty();
  state.detail("capacity", in_l1 ? caches.front().bytes / 2 : static_cast<std::int64_t>(most));
  state.detail("workers",
               static_cast<std::int64_t>(std::llround(shape.teams / state.crew().share)));
}

}  // namespace portolan::bench::kernels
