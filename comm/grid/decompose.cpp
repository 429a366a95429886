#include <type_traits>

#include <portolan/comm/core/agree.hpp>
#include <portolan/comm/grid.hpp>

namespace portolan::comm::detail {

std::shared_ptr<const Decomposition> decompose(const Communicator& world, const GridSpec& spec) {
  require_same(world.mpi(), "Grid", describe(spec));
  std::vector<std::vector<int>> nodes;
  nodes.reserve(world.topology().nodes());
  for (int node = 0; node < world.topology().nodes(); ++node) {
    nodes.push_back(world.topology().members(node));
  }
  constexpr bool left = std::is_same_v<portable::Space::array_layout, Kokkos::LayoutLeft>;
  return std::make_shared<const Decomposition>(spec, nodes, left ? 0 : spec.dimensions - 1);
}

}  // namespace portolan::comm::detail
