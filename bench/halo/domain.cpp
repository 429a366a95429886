#include <portolan/bench/halo/domain.hpp>

#include <algorithm>

#include <portolan/bench/results/units.hpp>

namespace portolan::bench::halo {
namespace {

comm::Grid<3> make_grid(const State& state, const Domain::Options& options,
                        std::array<int, 3>& widths) {
  const std::vector<std::int64_t> cells = parse_extents(state.get<std::string>("cells"));
  state.skip_if(std::ranges::min(cells) < options.width,
                "the width is beyond a neighbour's extent");
  std::vector<int> ranks(cells.size());
  PORTOLAN_MPI(MPI_Dims_create, state.ranks(), static_cast<int>(ranks.size()), ranks.data());

  comm::GridOptions<3> grid{.cells = {1, 1, 1}, .ranks = {1, 1, 1}};
  const std::size_t first = options.left ? 0 : 3 - cells.size();
  for (std::size_t d = 0; d < cells.size(); ++d) {
    grid.cells[first + d] = cells[d] * ranks[d];
    grid.periodic[first + d] = options.periodic;
    grid.ranks[first + d] = ranks[d];
    widths[first + d] = options.width;
  }
  return {comm::Communicator{state.comm()}, grid};
}

}  // namespace

Domain::Domain(const State& state, const Options& options)
    : options_{options}, grid_{make_grid(state, options, widths_)} {
  const comm::Box<3> piece = grid_.piece();
  geometry_.periodic = options.periodic;
  for (std::size_t d = 0; d < 3; ++d) {
    geometry_.origin[d] = reordered(piece.begin)[d];
    geometry_.owned[d] = reordered(piece.end)[d] - geometry_.origin[d];
    geometry_.width[d] = reordered(widths_)[d];
    geometry_.global[d] = reordered(grid_.cells())[d];
  }
}

std::string Domain::rank_grid() const { return comm::detail::join_extents(grid_.ranks(), 3); }

Cells Domain::all() const {
  return {{{0, 0, 0}}, {{geometry_.padded(0), geometry_.padded(1), geometry_.padded(2)}}};
}

std::vector<Cells> Domain::shell() const {
  std::vector<Cells> slabs;
  Cells rest = all();
  for (std::size_t d = 0; d < 3; ++d) {
    for (const bool high : {false, true}) {
      Cells slab = rest;
      slab.extent[d] = std::min(2 * geometry_.width[d], rest.extent[d]);
      rest.extent[d] -= slab.extent[d];
      (high ? slab : rest).begin[d] += (high ? rest : slab).extent[d];
      if (slab.size() > 0) slabs.push_back(slab);
    }
  }
  return slabs;
}

}  // namespace portolan::bench::halo
