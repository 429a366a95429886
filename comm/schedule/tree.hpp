#pragma once
// The trees along which the generators move a chunk.

#include <span>
#include <vector>

namespace portolan::comm::detail {

enum class TreeShape { flat, binomial, chain };

struct Tree {
  std::vector<int> order;   ///< All ranks, from the top: each comes after its parent.
  std::vector<int> parent;  ///< By rank; -1 for the top.
};

/// Ranks in groups. An algorithm runs between one leader of each group, and the other members
/// deal only with their leader. The groups are the nodes, or single ranks where there is one node.
class Groups {
 public:
  /// `nodes` is empty or gives each rank's node.
  Groups(int ranks, std::span<const int> nodes);

  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  [[nodiscard]] const std::vector<int>& members(int group) const { return members_[group]; }

  /// For each group, the member whose place matches that of `rank` in its own. Chunks that belong
  /// to different ranks thus cross between nodes through different ranks.
  [[nodiscard]] std::vector<int> leaders_like(int rank) const;

  /// A tree of the given shape over `leaders`, from `top`, which is one of them.
  [[nodiscard]] Tree tree(TreeShape shape, std::span<const int> leaders, int top) const;
  [[nodiscard]] Tree tree(TreeShape shape, int top) const {
    return tree(shape, leaders_like(top), top);
  }

 private:
  std::vector<std::vector<int>> members_;
  std::vector<int> group_of_;
};

}  // namespace portolan::comm::detail
