#include <portolan/comm/schedule/generate.hpp>

#include <random>
#include <set>
#include <tuple>

#include <gmock/gmock.h>

#include <portolan/comm/schedule/check.hpp>

namespace portolan::comm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Visit>
void for_each_generator(Visit visit) {
  for (const Collective collective : all_collectives) {
    for (const Algorithm algorithm : algorithms_for(collective)) {
      SCOPED_TRACE(testing::Message{} << name_of(algorithm) << ' ' << name_of(collective));
      visit(collective, algorithm);
    }
  }
}

TEST(Generate, EveryScheduleIsRightFor1To64Ranks) {
  for_each_generator([](Collective collective, Algorithm algorithm) {
    for (int ranks = 1; ranks <= 64; ++ranks) {
      const int roots = has_root(collective) && ranks <= 9 ? ranks : 1;
      for (int root = ranks - roots; root < ranks; ++root) {
        EXPECT_NO_THROW(check(generate({collective, algorithm, ranks, root})))
            << ranks << " ranks, root " << root;
      }
    }
  });
}

TEST(Generate, EveryScheduleIsRightOnUnevenNodes) {
  std::mt19937 random{4};
  for_each_generator([&](Collective collective, Algorithm algorithm) {
    for (int trial = 0; trial < 40; ++trial) {
      const int ranks = 2 + static_cast<int>(random() % 14);
      std::vector<int> nodes(ranks);
      for (int& node : nodes) node = static_cast<int>(random() % (2 + trial % 5)) * 7;
      const int root = static_cast<int>(random() % ranks);
      EXPECT_NO_THROW(check(generate({collective, algorithm, ranks, root, nodes, trial % 4})))
          << testing::PrintToString(nodes) << ", root " << root;
    }
  });
}

TEST(Generate, NoChunkEntersANodeTwice) {
  const std::vector<int> nodes{0, 0, 0, 1, 1, 2, 2, 2, 2};
  for_each_generator([&](Collective collective, Algorithm algorithm) {
    std::set<std::tuple<int, BufferKind, int, int>> crossings;
    for (const auto& table : generate({collective, algorithm, 9, 4, nodes}).steps) {
      for (const Step& step : table) {
        const int node = nodes[step.target.rank];
        for (const auto& [rank, buffer, index] : step.sources) {
          EXPECT_TRUE(nodes[rank] == node || crossings.emplace(rank, buffer, index, node).second);
        }
      }
    }
    EXPECT_FALSE(crossings.empty());
  });
}

TEST(Generate, TreesHaveTheirShapes) {
  const auto parents = [](Algorithm algorithm) {
    std::vector<int> ranks;
    for (const auto& table : generate({Collective::broadcast, algorithm, 8, 0}).steps) {
      ranks.push_back(table.at(0).sources.at(0).rank);
    }
    return ranks;
  };
  EXPECT_THAT(parents(Algorithm::flat), testing::Each(0));
  EXPECT_THAT(parents(Algorithm::chain), testing::ElementsAre(0, 0, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(parents(Algorithm::binomial_tree), testing::ElementsAre(0, 0, 0, 1, 0, 1, 2, 3));
}

TEST(Generate, RefusesBadRequests) {
  const auto refuses = [](const ScheduleRequest& request, const char* words) {
    EXPECT_THAT([&] { generate(request); }, ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
  };
  refuses({Collective::alltoall, Algorithm::chain, 4}, "it has flat recursive_doubling");
  refuses({Collective::reduce, Algorithm::flat, 4, 4}, "root 4");
  refuses({Collective::reduce, Algorithm::flat, 0}, "not 0");
  refuses({Collective::reduce, Algorithm::flat, 3, 0, {0, 1}}, "2 entries for 3 ranks");
  refuses({Collective::allgather, Algorithm::ring, 1025}, "at most 1024");
}

}  // namespace
}  // namespace portolan::comm
