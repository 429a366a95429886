// Blocks beyond 2 GiB. They take 5 GB on each rank, so ask for them by
// --gtest_also_run_disabled_tests.

#include <cstring>

#include <gtest/gtest.h>

#include <portolan/comm/collectives.hpp>

namespace portolan::comm {
namespace {

using Data = Kokkos::View<std::uint8_t*, Kokkos::HostSpace>;

/// Repeats every 251 bytes, a prime, so data that is off by a power of two does not match.
std::vector<std::uint8_t> tile_of(int factor, int offset) {
  constexpr std::size_t period = 251;
  std::vector<std::uint8_t> tile(period * 64);
  for (std::size_t i = 0; i < tile.size(); ++i) {
    tile[i] = static_cast<std::uint8_t>(i % period * factor + offset);
  }
  return tile;
}

void fill(const Data& data, int rank) {
  const auto tile = tile_of(1, rank);
  for (std::size_t at = 0; at < data.size(); at += tile.size()) {
    std::memcpy(&data(at), tile.data(), std::min(tile.size(), data.size() - at));
  }
}

std::size_t wrong_tiles(const std::uint8_t* data, std::size_t count, int factor, int offset) {
  const auto tile = tile_of(factor, offset);
  std::size_t wrong = 0;
  for (std::size_t at = 0; at < count; at += tile.size()) {
    if (std::memcmp(data + at, tile.data(), std::min(tile.size(), count - at)) != 0) ++wrong;
  }
  return wrong;
}

TEST(DISABLED_CollectivesBeyond2GiB, AreRight) {
  const Communicator world{MPI_COMM_WORLD};
  const int ranks = world.size();
  constexpr std::size_t count = (std::size_t{1} << 31U) + 12345;
  const Data all{"all", count * ranks};
  const Data mine{all.data() + count * world.rank(), count};
  for (const auto transport : {CollectiveTransport::automatic, CollectiveTransport::single_copy,
                               CollectiveTransport::messages}) {
    SCOPED_TRACE(name_of(transport));
    fill(mine, world.rank());
    allgather(world, mine, all, {.transport = transport});
    for (int r = 0; r < ranks; ++r) EXPECT_EQ(wrong_tiles(&all(count * r), count, 1, r), 0);
    allreduce(world, mine, mine, Sum{}, {.transport = transport});
    EXPECT_EQ(wrong_tiles(mine.data(), count, ranks, ranks * (ranks - 1) / 2), 0);
    fill(mine, world.rank());
    broadcast(world, mine, Root{ranks - 1}, {.transport = transport});
    EXPECT_EQ(wrong_tiles(mine.data(), count, 1, ranks - 1), 0);
  }
  EXPECT_THROW(broadcast(world, mine, Root{0}, {.transport = CollectiveTransport::mpi}),
               std::invalid_argument);
  EXPECT_EQ(allreduce(world, 1, Sum{}), ranks);
}

}  // namespace
}  // namespace portolan::comm
