#include <portolan/comm/schedule/tree.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

namespace portolan::comm::detail {
namespace {

int parent_place(TreeShape shape, int place) {
  if (shape == TreeShape::flat) return 0;
  if (shape == TreeShape::chain) return place - 1;
  return place - static_cast<int>(std::bit_floor(static_cast<unsigned>(place)));
}

}  // namespace

Groups::Groups(int ranks, std::span<const int> nodes) {
  const bool one_node = std::ranges::adjacent_find(nodes, std::not_equal_to{}) == nodes.end();
  std::map<int, int> group_of_node;
  for (int rank = 0; rank < ranks; ++rank) {
    const auto [entry, is_new] = group_of_node.try_emplace(one_node ? rank : nodes[rank], size());
    if (is_new) members_.emplace_back();
    members_[entry->second].push_back(rank);
    group_of_.push_back(entry->second);
  }
}

std::vector<int> Groups::leaders_like(int rank) const {
  const auto& own = members_[group_of_[rank]];
  const auto place = static_cast<std::size_t>(std::ranges::find(own, rank) - own.begin());
  std::vector<int> leaders;
  leaders.reserve(members_.size());
  for (const auto& group : members_) leaders.push_back(group[place % group.size()]);
  return leaders;
}

Tree Groups::tree(TreeShape shape, std::span<const int> leaders, int top) const {
  Tree tree{.parent = std::vector<int>(group_of_.size(), -1)};
  const auto group_at = [&](int place) { return (group_of_[top] + place) % size(); };
  for (int place = 0; place < size(); ++place) {
    const int leader = leaders[group_at(place)];
    if (place > 0) tree.parent[leader] = leaders[group_at(parent_place(shape, place))];
    tree.order.push_back(leader);
    for (const int member : members_[group_at(place)]) {
      if (member == leader) continue;
      tree.parent[member] = leader;
      tree.order.push_back(member);
    }
  }
  return tree;
}

}  // namespace portolan::comm::detail
