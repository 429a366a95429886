// What each rank gets of a node: cores and memory.

#include <gmock/gmock.h>

#include <portolan/bench/harness/cores.hpp>
#include <portolan/bench/harness/sizing.hpp>

namespace portolan::bench {
namespace {

using testing::ElementsAre;

/// Four cores of two logical CPUs, numbered as Linux does.
const std::vector<CpuSet> cores{{0, 4}, {1, 5}, {2, 6}, {3, 7}};
const CpuSet everything = join(cores);

TEST(Cores, OneRankGetsAThreadOnEachCore) {
  EXPECT_EQ(share_cores(cores, {everything}, 0).threads, cores);
}

TEST(Cores, UnboundRanksGetDisjointEqualShares) {
  for (std::size_t ranks = 1; ranks <= 8; ++ranks) {
    const std::vector masks(ranks, everything);
    std::multiset<int> taken;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const CoreShare share = share_cores(cores, masks, rank);
      EXPECT_FALSE(share.oversubscribed);
      EXPECT_EQ(share.threads.size(), ranks <= 4 ? 4 / ranks : 1);
      taken.merge(join(share.threads));
    }
    for (const int cpu : taken) EXPECT_EQ(taken.count(cpu), 1) << ranks << " ranks";
  }
}

TEST(Cores, RanksBoundToSocketsDivideTheirOwnSocket) {
  const CpuSet left{0, 1, 4, 5};
  const CpuSet right{2, 3, 6, 7};
  const std::vector masks{left, right, left};
  EXPECT_THAT(share_cores(cores, masks, 0).threads, ElementsAre(cores[0]));
  EXPECT_THAT(share_cores(cores, masks, 1).threads, ElementsAre(cores[2], cores[3]));
  EXPECT_THAT(share_cores(cores, masks, 2).threads, ElementsAre(cores[1]));
}

TEST(Cores, TooManyRanksFloatAndSaySo) {
  const CoreShare share = share_cores(cores, std::vector(9, everything), 8);
  EXPECT_TRUE(share.oversubscribed);
  EXPECT_THAT(share.threads, ElementsAre(everything));
}

TEST(Cores, AskedThreadsSpreadThenShareCoresThenFloat) {
  const CoreShare all{cores};
  EXPECT_THAT(with_threads(all, 2).threads, ElementsAre(cores[0], cores[2]));
  EXPECT_EQ(join(with_threads(all, 8).threads), everything);
  EXPECT_THAT(with_threads(all, 8).threads, testing::Each(testing::SizeIs(1)));
  EXPECT_TRUE(with_threads(all, 9).oversubscribed);
}

TEST(Sizing, ArraysGoPastTheCachesAndStayWithinHalfOfFreeMemory) {
  constexpr std::int64_t mebibyte = 1 << 20;
  Machine machine{.cpu = {.free_bytes = 100'000 * mebibyte, .caches = {{3, 300 * mebibyte, 1}}}};
  EXPECT_GE(memory_array_bytes(machine), 1200 * mebibyte);
  machine.cpu.free_bytes = 1000 * mebibyte;
  EXPECT_LE(3 * memory_array_bytes(machine), 500 * mebibyte);
}

}  // namespace
}  // namespace portolan::bench
