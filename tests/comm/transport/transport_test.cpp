#include <cstdint>
#include <cstdlib>
#include <vector>

#include <gmock/gmock.h>

#include <portolan/comm/communicator.hpp>
#include <portolan/portable/arch/queue_copy.hpp>

namespace portolan::comm::transport {
namespace {

using testing::HasSubstr;
namespace arch = portable::arch;

TEST(Topology, NumbersNodesByTheirLowestRanks) {
  const int me = rank_of(MPI_COMM_WORLD);
  const Communicator world{MPI_COMM_WORLD, {}, {.sharing_group = 1 - me % 2}};
  const Topology& topology = world.topology();
  EXPECT_EQ(topology.nodes(), std::min(world.size(), 2));
  EXPECT_EQ(topology.node_size(), size_of(topology.node_comm()));
  for (int rank = 0; rank < world.size(); ++rank) {
    EXPECT_EQ(topology.seat(rank).node, rank % 2);
    EXPECT_EQ(topology.seat(rank).rank_in_node, rank / 2);
    EXPECT_EQ(topology.members(rank % 2)[rank / 2], rank);
    EXPECT_EQ(topology.shares_node(rank), rank % 2 == me % 2);
  }
}

TEST(Segment, EveryRankSeesEveryPart) {
  const Communicator world{MPI_COMM_WORLD};
  for (const Place place : {Place::host, Place::pinned, Place::device}) {
    const Segment segment = world.share(place, 8 + 5000 * static_cast<std::size_t>(world.rank()));
    if (place == Place::device && !arch::on_gpu) {
      EXPECT_THAT(segment.refusal(), HasSubstr("no CUDA IPC"));
      continue;
    }
    ASSERT_TRUE(segment) << segment.refusal();
    const int mine = 100 + world.rank();
    arch::queue_copy(world.space(), segment.part(world.rank()), &mine, sizeof mine);
    world.space().fence();
    PORTOLAN_MPI(MPI_Barrier, world.mpi());
    for (int rank = 0; rank < world.size(); ++rank) {
      int theirs = 0;
      arch::copy_now(&theirs, segment.part(rank), sizeof theirs);
      EXPECT_EQ(theirs, 100 + rank);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(segment.part(rank)) % 256, 0U);
    }
  }
}

TEST(Segment, OneRanksLimitRefusesItEverywhere) {
  CommunicatorOptions options;
  if (rank_of(MPI_COMM_WORLD) == size_of(MPI_COMM_WORLD) - 1) options.shared_memory_limit = 100;
  const Communicator world{MPI_COMM_WORLD, {}, options};
  const Segment segment = world.share(Place::host, 4096);
  EXPECT_FALSE(segment);
  EXPECT_THAT(segment.refusal(), HasSubstr("limit of 100"));
}

TEST(Segment, MoreThanTheFileSystemHoldsIsRefused) {
  const Communicator world{MPI_COMM_WORLD};
  if (world.size() == 1) GTEST_SKIP() << "one rank needs no file";
  const Segment segment = world.share(Place::host, world.rank() == 1 ? 1ULL << 50U : 0);
  EXPECT_THAT(segment.refusal(), HasSubstr("/dev/shm"));
}

// Rank 1 raises the flag only after a send that needs rank 0's MPI to progress.
TEST(Waiter, KeepsMpiProgressing) {
  const Communicator world{MPI_COMM_WORLD};
  if (world.size() == 1) GTEST_SKIP() << "needs two ranks";
  const Segment segment = world.share(Place::host, sizeof(Flag));
  auto& flag = *reinterpret_cast<Flag*>(segment.part(0));
  int value = world.rank();
  if (world.rank() == 0) {
    MPI_Request request = MPI_REQUEST_NULL;
    PORTOLAN_MPI(MPI_Irecv, &value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    world.waiter().until(flag, 1);
    PORTOLAN_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
    EXPECT_EQ(value, 1);
  } else if (world.rank() == 1) {
    PORTOLAN_MPI(MPI_Ssend, &value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    flag.raise_to(1);
  }
}

// Whoever runs the tests on a GPU-aware MPI says so with this variable.
TEST(DeviceProbe, TellsTheTruthAboutThisMpi) {
  const bool aware = arch::on_gpu && std::getenv("PORTOLAN_TEST_GPU_AWARE_MPI") != nullptr;
  EXPECT_EQ(Communicator{MPI_COMM_WORLD}.mpi_takes_device_pointers(), aware);
  const Communicator forbidden{MPI_COMM_WORLD, {}, {.allow_device_mpi = false}};
  EXPECT_FALSE(forbidden.mpi_takes_device_pointers());
}

}  // namespace
}  // namespace portolan::comm::transport
