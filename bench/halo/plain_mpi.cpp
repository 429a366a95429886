#include <portolan/bench/halo/plain_mpi.hpp>

#include <algorithm>

namespace portolan::bench::halo {

std::vector<Neighbour> neighbours_of(const Domain& domain, comm::Neighbours which) {
  const Domain::Geometry& geometry = domain.geometry();
  std::vector<Neighbour> found;
  for (int direction = 0; direction < 27; ++direction) {
    const std::array<int, 3> side{direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
    const auto steps = 3 - std::ranges::count(side, 0);
    const std::optional<int> rank = domain.grid().neighbour(domain.reordered(side));
    if (!rank || steps == 0 || (steps > 1 && which == comm::Neighbours::faces)) continue;
    Neighbour neighbour{.rank = *rank, .direction = direction};
    for (std::size_t d = 0; d < 3; ++d) {
      neighbour.rim.extent[d] = neighbour.ghost.extent[d] =
          side[d] == 0 ? geometry.owned[d] : geometry.width[d];
      neighbour.rim.begin[d] = side[d] > 0 ? geometry.owned[d] : geometry.width[d];
      neighbour.ghost.begin[d] = neighbour.rim.begin[d] + side[d] * geometry.width[d];
    }
    found.push_back(neighbour);
  }
  return found;
}

}  // namespace portolan::bench::halo
