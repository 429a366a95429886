#include <portolan/comm/core/mpi.hpp>

#include <gmock/gmock.h>

namespace portolan::comm {
namespace {

TEST(Mpi, AnErrorBecomesAnExceptionThatNamesTheCall) {
  const auto comm = OwnedComm::duplicate(MPI_COMM_WORLD);
  const int nobody = size_of(comm.get());
  EXPECT_THAT([&] { PORTOLAN_MPI(MPI_Send, nullptr, 0, MPI_INT, nobody, 0, comm.get()); },
              testing::ThrowsMessage<MpiError>(testing::StartsWith("MPI_Send failed")));
}

TEST(Mpi, GathersTextsOfDifferentLengths) {
  const auto texts = all_gather_text(MPI_COMM_WORLD, std::string(rank_of(MPI_COMM_WORLD), 'x'));
  ASSERT_EQ(std::ssize(texts), size_of(MPI_COMM_WORLD));
  for (std::size_t r = 0; r < texts.size(); ++r) EXPECT_EQ(texts[r], std::string(r, 'x'));
}

TEST(Mpi, EveryRankLearnsTheFirstMessage) {
  const int rank = rank_of(MPI_COMM_WORLD);
  const int first = size_of(MPI_COMM_WORLD) / 2;
  const auto mine = rank >= first ? std::optional{std::to_string(rank)} : std::nullopt;
  EXPECT_EQ(first_message(MPI_COMM_WORLD, mine), std::to_string(first));
  EXPECT_EQ(first_message(MPI_COMM_WORLD, std::nullopt), std::nullopt);
}

TEST(Mpi, AllOfNeedsEveryRank) {
  EXPECT_TRUE(all_of(MPI_COMM_WORLD, true));
  EXPECT_FALSE(all_of(MPI_COMM_WORLD, rank_of(MPI_COMM_WORLD) != 0));
}

}  // namespace
}  // namespace portolan::comm
