#include <portolan/comm/schedule/generate.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include <portolan/comm/schedule/builder.hpp>
#include <portolan/comm/schedule/tree.hpp>

namespace portolan::comm {
namespace {

using detail::Groups;
using detail::Tree;
using detail::TreeShape;
using Value = ScheduleBuilder::Value;

/// The most that ranks times chunks may come to: 1024 ranks with a chunk for each.
constexpr long long max_chunks = 1 << 20;

TreeShape shape_of(Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::flat:
    case Algorithm::scatter_allgather:
      return TreeShape::flat;
    case Algorithm::chain:
    case Algorithm::ring:
      return TreeShape::chain;
    default:
      return TreeShape::binomial;
  }
}

bool has_shares(Collective collective, Algorithm algorithm) {
  if (algorithm == Algorithm::scatter_allgather) return true;
  return collective == Collective::allreduce &&
         (algorithm == Algorithm::ring || algorithm == Algorithm::recursive_halving);
}

int pieces_for(const ScheduleRequest& request, const Groups& groups) {
  if (!has_shares(request.collective, request.algorithm)) return 1;
  const int takers = has_root(request.collective) ? std::max(groups.size() - 1, 1) : request.ranks;
  return request.shares > 0 ? std::min(request.shares, takers) : takers;
}

/// Nearly every algorithm spreads each chunk down a tree, or reduces it up one, or both.
class Generator {
 public:
  explicit Generator(const ScheduleRequest& request)
      : algorithm_{request.algorithm},
        shape_{shape_of(algorithm_)},
        ranks_{request.ranks},
        root_{has_root(request.collective) ? request.root : 0},
        groups_{ranks_, request.nodes},
        pieces_{pieces_for(request, groups_)},
        builder_{request.collective, ranks_, root_, pieces_} {}

  [[nodiscard]] int pieces() const { return pieces_; }
  [[nodiscard]] Schedule finish() const { return builder_.finish(); }

  void broadcast() {
    const std::vector<int> leaders = groups_.leaders_like(root_);
    for (int piece = 0; piece < pieces_; ++piece) {
      spread(groups_.tree(shape_, leaders, keeper(leaders, piece)), input(root_, piece), piece);
    }
  }

  void reduce() {
    const std::vector<int> leaders = groups_.leaders_like(root_);
    for (int piece = 0; piece < pieces_; ++piece) {
      const int top = keeper(leaders, piece);
      std::vector<Value> terms = collect(groups_.tree(shape_, leaders, top), piece);
      if (top != root_) terms = {partial(top, std::move(terms))};
      builder_.add(std::move(terms), output(root_, piece));
    }
  }

  void allreduce() {
    if (algorithm_ == Algorithm::flat || algorithm_ == Algorithm::recursive_doubling) {
      allreduce_on_every_leader();
      return;
    }
    for (int piece = 0; piece < pieces_; ++piece) {
      const int top = static_cast<int>(static_cast<long long>(piece) * ranks_ / pieces_);
      const Tree tree = groups_.tree(shape_, top);
      spread(tree, builder_.add(collect(tree, piece), output(top, piece)), piece);
    }
  }

  void allgather() {
    for (int rank = 0; rank < ranks_; ++rank) {
      spread(groups_.tree(shape_, rank), input(rank, 0), rank);
    }
  }

  void reduce_scatter() {
    for (int rank = 0; rank < ranks_; ++rank) {
      builder_.add(collect(groups_.tree(shape_, rank), rank), output(rank, 0));
    }
  }

  /// With recursive doubling, a block makes one hop for each bit of its distance.
  void alltoall() {
    for (int from = 0; from < ranks_; ++from) {
      for (int distance = 0; distance < ranks_; ++distance) {
        const int to = (from + distance) % ranks_;
        Value block = input(from, to);
        for (int bit = 1; shape_ == TreeShape::binomial && 2 * bit <= distance; bit *= 2) {
          if ((distance & bit) == 0) continue;
          block = builder_.add({block}, builder_.scratch((block.chunk.rank + bit) % ranks_));
        }
        builder_.add({block}, output(to, from));
      }
    }
  }

 private:
  static Value input(int rank, int index) { return ScheduleBuilder::input(rank, index); }
  static Chunk output(int rank, int index) { return ScheduleBuilder::output(rank, index); }

  /// The leader that looks after a piece. The root, through which all data passes, takes no share.
  [[nodiscard]] int keeper(const std::vector<int>& leaders, int piece) const {
    if (algorithm_ != Algorithm::scatter_allgather) return root_;
    const auto place = std::ranges::find(leaders, root_) - leaders.begin();
    return leaders[(place + 1 + piece) % groups_.size()];
  }

  /// The reduction of `terms` on `rank`, or the term itself where there is only one.
  Value partial(int rank, std::vector<Value> terms) {
    if (terms.size() == 1) return terms.front();
    return builder_.add(std::move(terms), builder_.scratch(rank));
  }

  /// Copies `origin` down the tree, into chunk `index` of every output.
  void spread(const Tree& tree, const Value& origin, int index) {
    std::vector<Value> held(ranks_, origin);
    for (const int rank : tree.order) {
      if (origin.chunk == output(rank, index)) continue;
      const bool owns = rank == origin.chunk.rank;
      const int parent = tree.parent[rank];
      const Value copy =
          builder_.add({owns || parent < 0 ? origin : held[parent]}, output(rank, index));
      if (!owns) held[rank] = copy;
    }
  }

  /// Reduces chunk `index` of every input up the tree. Returns the terms left for its top.
  std::vector<Value> collect(const Tree& tree, int index) {
    std::vector<std::vector<Value>> terms(ranks_);
    for (const int rank : tree.order) terms[rank] = {input(rank, index)};
    for (int place = ranks_ - 1; place > 0; --place) {
      const int rank = tree.order[place];
      terms[tree.parent[rank]].push_back(partial(rank, std::move(terms[rank])));
    }
    return terms[tree.order.front()];
  }

  /// Every leader does the whole reduction, with the terms in one order so that the bits agree.
  void allreduce_on_every_leader() {
    std::vector<Value> sums;
    for (int group = 0; group < groups_.size(); ++group) {
      std::vector<Value> terms;
      for (const int member : groups_.members(group)) terms.push_back(input(member, 0));
      sums.push_back(partial(leader(group), std::move(terms)));
    }
    const int active = algorithm_ == Algorithm::flat ? groups_.size() : double_recursively(sums);
    std::vector<Value> results;
    for (int group = 0; group < groups_.size(); ++group) {
      std::vector<Value> terms = sums;
      if (group >= active) {
        terms = {results[group - active]};
      } else if (algorithm_ == Algorithm::recursive_doubling && active > 1) {
        terms = {sums[group % (active / 2)], sums[group % (active / 2) + active / 2]};
      }
      results.push_back(builder_.add(std::move(terms), output(leader(group), 0)));
      for (const int member : groups_.members(group)) {
        if (member != leader(group)) builder_.add({results.back()}, output(member, 0));
      }
    }
  }

  /// Folds the groups beyond a power of two into the first ones, and does all exchanges between
  /// those but the last. Returns how many they are.
  int double_recursively(std::vector<Value>& sums) {
    const int active = static_cast<int>(std::bit_floor(sums.size()));
    for (int extra = active; extra < groups_.size(); ++extra) {
      sums[extra - active] = partial(leader(extra - active), {sums[extra - active], sums[extra]});
    }
    for (int bit = 1; 2 * bit < active; bit *= 2) {
      const std::vector<Value> before = sums;
      for (int group = 0; group < active; ++group) {
        sums[group] = partial(leader(group), {before[group & ~bit], before[group | bit]});
      }
    }
    return active;
  }

  /// The last member, since programs tend to give the first rank other work.
  [[nodiscard]] int leader(int group) const { return groups_.members(group).back(); }

  Algorithm algorithm_;
  TreeShape shape_;
  int ranks_;
  int root_;
  Groups groups_;
  int pieces_;
  ScheduleBuilder builder_;
};

void validate(const ScheduleRequest& request) {
  const std::string collective{name_of(request.collective)};
  const auto available = algorithms_for(request.collective);
  if (std::ranges::find(available, request.algorithm) == available.end()) {
    std::string message =
        collective + " has no " + std::string{name_of(request.algorithm)} + " algorithm; it has";
    for (const Algorithm other : available) (message += ' ') += name_of(other);
    throw std::invalid_argument{message};
  }
  const std::string ranks = std::to_string(request.ranks);
  if (request.ranks < 1 || request.ranks > max_chunks) {
    throw std::invalid_argument{"a schedule has 1 to " + std::to_string(max_chunks) +
                                " ranks, not " + ranks};
  }
  if (has_root(request.collective) && (request.root < 0 || request.root >= request.ranks)) {
    throw std::invalid_argument{collective + ": root " + std::to_string(request.root) +
                                " is not one of the " + ranks + " ranks"};
  }
  if (!request.nodes.empty() && std::ssize(request.nodes) != request.ranks) {
    throw std::invalid_argument{"nodes has " + std::to_string(request.nodes.size()) +
                                " entries for " + ranks + " ranks"};
  }
}

}  // namespace

std::string_view name_of(Algorithm algorithm) {
  constexpr std::array names{"flat",
                             "binomial_tree",
                             "chain",
                             "ring",
                             "recursive_doubling",
                             "recursive_halving",
                             "scatter_allgather"};
  return names.at(static_cast<std::size_t>(algorithm));
}

std::span<const Algorithm> algorithms_for(Collective collective) {
  using enum Algorithm;
  static constexpr std::array rooted{flat, binomial_tree, chain, scatter_allgather};
  static constexpr std::array allreduce{
      flat, binomial_tree, chain, ring, recursive_doubling, recursive_halving, scatter_allgather};
  static constexpr std::array allgather{flat, ring, recursive_doubling};
  static constexpr std::array reduce_scatter{flat, ring, recursive_halving};
  static constexpr std::array alltoall{flat, recursive_doubling};
  switch (collective) {
    case Collective::allreduce:
      return allreduce;
    case Collective::allgather:
      return allgather;
    case Collective::reduce_scatter:
      return reduce_scatter;
    case Collective::alltoall:
      return alltoall;
    default:
      return rooted;
  }
}

int default_shares(Collective collective, Algorithm algorithm, int ranks, std::size_t block_bytes,
                   bool several_nodes) {
  if (!has_shares(collective, algorithm)) return 0;
  const std::size_t least_bytes = several_nodes ? 32 << 10 : 128;
  const int quick_to_generate = (1 << 16) / ranks;
  const auto most = static_cast<std::size_t>(std::clamp(quick_to_generate, 1, ranks));
  return static_cast<int>(
      std::clamp<std::size_t>(std::bit_floor(block_bytes / least_bytes), 1, most));
}

Schedule generate(const ScheduleRequest& request) {
  validate(request);
  Generator generator{request};
  const Collective collective = request.collective;
  const int ranks = request.ranks;
  const bool all_read_all =
      collective == Collective::allreduce && request.algorithm == Algorithm::flat;
  const long long chunks = std::max({generator.pieces(), input_blocks(collective, ranks),
                                     output_blocks(collective, ranks), all_read_all ? ranks : 1});
  if (chunks * ranks > max_chunks) {
    throw std::invalid_argument{std::string{name_of(request.algorithm)} + ' ' +
                                std::string{name_of(collective)} +
                                " grows with the square of the ranks and takes at most 1024"};
  }
  constexpr std::array generators{&Generator::broadcast,      &Generator::reduce,
                                  &Generator::allreduce,      &Generator::allgather,
                                  &Generator::reduce_scatter, &Generator::alltoall};
  (generator.*generators.at(static_cast<std::size_t>(collective)))();
  return generator.finish();
}

}  // namespace portolan::comm
