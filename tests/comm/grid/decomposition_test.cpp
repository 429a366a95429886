#include <portolan/comm/grid/decomposition.hpp>

#include <random>
#include <set>
#include <stdexcept>

#include <gmock/gmock.h>

namespace portolan::comm::detail {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Nodes = std::vector<std::vector<int>>;

// Ranks dealt to the nodes in turn, as `mpirun --map-by node` does.
Nodes dealt(int ranks, int nodes = 1) {
  Nodes members(nodes);
  for (int rank = 0; rank < ranks; ++rank) members[rank % nodes].push_back(rank);
  return members;
}

Coordinates ranks_for(const portable::Point<3>& cells, int ranks, Coordinates fixed = {},
                      std::size_t contiguous = 2) {
  return Decomposition{{.cells = cells, .ranks = fixed}, dealt(ranks), contiguous}.spec().ranks;
}

TEST(Decomposition, ChoosesTheRankGridWithTheSmallestCuts) {
  EXPECT_EQ(ranks_for({64, 64, 64}, 8), (Coordinates{2, 2, 2}));
  EXPECT_EQ(ranks_for({16, 1024, 16}, 8), (Coordinates{1, 8, 1}));
  EXPECT_EQ(ranks_for({64, 64, 64}, 12, {0, 0, 1}), (Coordinates{4, 3, 1}));
  EXPECT_EQ(ranks_for({2, 3, 1}, 6), (Coordinates{2, 3, 1}));
}

TEST(Decomposition, TiesSpareTheContiguousDimension) {
  EXPECT_EQ(ranks_for({64, 64, 64}, 4, {}, 2), (Coordinates{2, 2, 1}));
  EXPECT_EQ(ranks_for({64, 64, 64}, 4, {}, 0), (Coordinates{1, 2, 2}));
}

TEST(Decomposition, PiecesTileTheGridAndNeighboursTouch) {
  std::mt19937 random{1};
  for (int trial = 0; trial < 300; ++trial) {
    const auto draw = [&](int low, int high) {
      return std::uniform_int_distribution{low, high}(random);
    };
    const int ranks = draw(1, 24);
    const GridSpec spec{.cells = {draw(24, 40), draw(1, 9), draw(1, 9)},
                        .periodic = {true, false, true},
                        .ranks = {}};
    const Decomposition grid{spec, dealt(ranks, draw(1, std::min(ranks, 4))), 2};
    std::set<portable::Point<3>> corners;
    std::int64_t cells = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const portable::Box<3> piece = grid.piece(rank);
      corners.insert(piece.begin);
      cells += piece.size();
      EXPECT_LE(piece.extent(0) - grid.thinnest(0), 1);
      EXPECT_EQ(grid.piece(grid.neighbour(rank, {1, 0, 0}).value_or(-1)).begin[0],
                piece.end[0] % spec.cells[0]);
      EXPECT_EQ(grid.neighbour(rank, {0, -1, 0}).has_value(), piece.begin[1] > 0);
    }
    EXPECT_EQ(corners.size(), ranks);
    EXPECT_EQ(cells, spec.cells[0] * spec.cells[1] * spec.cells[2]);
  }
}

TEST(Decomposition, NodesGetCompactBlocks) {
  const auto faces_within_nodes = [](Placement placement) {
    const Decomposition grid{
        {.cells = {64, 64, 64}, .ranks = {4, 4, 4}, .placement = placement}, dealt(64, 8), 2};
    int faces = 0;
    for (int rank = 0; rank < 64; ++rank) {
      for (const Coordinates& side : {Coordinates{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        faces += grid.neighbour(rank, side).value_or(-1) % 8 == rank % 8 ? 1 : 0;
      }
    }
    return faces;
  };
  EXPECT_EQ(faces_within_nodes(Placement::by_node), 8 * 12);  // the edges of a cube on each node
  EXPECT_EQ(faces_within_nodes(Placement::rank_order), 48);
}

TEST(Decomposition, FollowsGivenSplits) {
  const Decomposition grid{
      {.cells = {10, 1, 1}, .ranks = {}, .splits = {{{7, 1, 2}}}}, dealt(3), 2};
  EXPECT_EQ(grid.piece(1), (portable::Box<3>{{7, 0, 0}, {8, 1, 1}}));
  EXPECT_EQ(grid.thinnest(0), 1);
}

TEST(Decomposition, NamesWhatIsWrong) {
  const auto refused = [](const GridSpec& spec, const std::string& words) {
    EXPECT_THAT([&] { Decomposition(spec, dealt(6), 2); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(words)));
  };
  refused({.cells = {8, 0, 8}}, "0 cells in dimension 1");
  refused({.cells = {8, 8, 8}, .ranks = {-1, 0, 0}}, "negative");
  refused({.cells = {8, 8, 8}, .ranks = {4, 0, 0}}, "form 4x0x0");
  refused({.cells = {2, 2, 2}, .ranks = {}}, "2x2x2 cells");
  refused({.cells = {8, 8, 8}, .ranks = {}, .splits = {{{4, 5}}}}, "add up to 8");
  refused({.cells = {8, 8, 8}, .ranks = {3, 0, 0}, .splits = {{{4, 4}}}}, "2 splits for 3 ranks");
}

}  // namespace
}  // namespace portolan::comm::detail
