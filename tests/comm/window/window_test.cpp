#include <array>
#include <cstring>

#include <gmock/gmock.h>

#include <portolan/comm/window/epoch.hpp>

namespace portolan::comm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// A ring of ranks with four zeroed integers each, in every flavour of window.
class Ring : public testing::TestWithParam<Flavour> {
 protected:
  void SetUp() override {
    try {
      made = std::make_unique<Window>(
          MPI_COMM_WORLD,
          WindowOptions{.flavour = GetParam(),
                        .bytes = sizeof(own),
                        .memory = borrows_memory(GetParam()) ? own.data() : nullptr});
    } catch (const WindowError& error) {
      // Open MPI 4 has no component for borrowed memory at one rank.
      if (size > 1) throw;
      GTEST_SKIP() << error.what();
    }
    std::ranges::fill(window().local(), std::byte{});
    MPI_Barrier(MPI_COMM_WORLD);
  }

  const Window& window() { return *made; }
  int cell(int index) {
    MPI_Barrier(MPI_COMM_WORLD);
    const LockEpoch epoch{window(), rank, Lock::shared};
    return reinterpret_cast<const int*>(window().local().data())[index];
  }

  const int rank = rank_of(MPI_COMM_WORLD);
  const int size = size_of(MPI_COMM_WORLD);
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;
  const std::array<int, 1> mine{rank + 1};
  std::array<int, 4> own{};
  std::unique_ptr<Window> made;
};

TEST_P(Ring, FencesCompletePutsAndGets) {
  std::array<int, 1> back{};
  {
    FenceEpoch epoch{window()};
    epoch.put(std::span{mine}, {next, sizeof(int)});
    epoch.renew();
    epoch.get(std::span{back}, {next, sizeof(int)});
  }
  EXPECT_EQ(back, mine);
  EXPECT_EQ(cell(1), previous + 1);
}

TEST_P(Ring, PostAndStartPairUp) {
  const Group origins{MPI_COMM_WORLD, std::array{previous, previous}};
  const Group targets{MPI_COMM_WORLD, std::array{next}};
  ExposureEpoch exposure{window(), origins};
  AccessEpoch{window(), targets}.put(std::span{mine}, {next});
  while (!exposure.try_close()) {
  }
  EXPECT_EQ(cell(0), previous + 1);
}

TEST_P(Ring, AccumulatesUnderLocksAddUp) {
  LockEpoch{window(), 0, Lock::exclusive}.accumulate(std::span{mine}, {0}, MPI_SUM);
  EXPECT_EQ(cell(0), rank == 0 ? size * (size + 1) / 2 : 0);
}

TEST_P(Ring, RequestsAndFlushesCompleteInsideAnEpoch) {
  LockAllEpoch epoch{window()};
  const auto one = Layout::of<int>(1);
  epoch.request_put(mine.data(), one, {next}).wait();
  epoch.flush(next);
  int before = 0;
  epoch.fetch_and_op(mine.data(), &before, {next}, MPI_SUM);
  epoch.flush(next);
  int after = 0;
  epoch.request_get(&after, one, {next}).wait();
  EXPECT_EQ(before, mine[0]);
  EXPECT_EQ(after, 2 * mine[0]);
}

TEST_P(Ring, RefusesWhatLiesOutsideTheWindowOrTheEpoch) {
  LockAllEpoch epoch{window()};
  const auto put = [&](Target to) { return [&, to] { epoch.put(std::span{mine}, to); }; };
  EXPECT_THAT(put({next, 13}), ThrowsMessage<std::out_of_range>(HasSubstr("offset 13")));
  EXPECT_THAT(put({next, SIZE_MAX}), testing::Throws<std::out_of_range>());
  EXPECT_THAT(put({size}), ThrowsMessage<std::out_of_range>(HasSubstr("not among")));
  epoch.close();
  EXPECT_THAT(put({next}), ThrowsMessage<std::logic_error>(HasSubstr("closed")));
}

TEST_P(Ring, ARouteIsCheckedOnceAndServesManyEpochsOfItsWindow) {
  const auto one = Layout::of<int>(1);
  EXPECT_THROW((Route{window(), one, {next, 13}}), std::out_of_range);
  const Route route{window(), one, {next, 12}};
  FenceEpoch{window()}.put(mine.data(), route);
  FenceEpoch{window()}.accumulate(mine.data(), route, MPI_SUM);
  EXPECT_EQ(cell(3), 2 * (previous + 1));

  const Window other{MPI_COMM_WORLD, {.bytes = 1}};
  LockAllEpoch epoch{other};
  const auto put = [&] { epoch.put(mine.data(), route); };
  EXPECT_THAT(put, ThrowsMessage<std::logic_error>(HasSubstr("another window")));
  epoch.close();
  EXPECT_THAT(put, ThrowsMessage<std::logic_error>(HasSubstr("closed")));
}

INSTANTIATE_TEST_SUITE_P(Flavours, Ring,
                         testing::Values(Flavour::create, Flavour::allocate, Flavour::shared,
                                         Flavour::dynamic));

TEST(Window, ASharedOneShowsEveryPart) {
  const int rank = rank_of(MPI_COMM_WORLD);
  const Window window{MPI_COMM_WORLD, {.flavour = Flavour::shared, .bytes = 1U + rank}};
  FenceEpoch epoch{window};
  window.local().back() = static_cast<std::byte>(rank);
  epoch.close();
  const int last = size_of(MPI_COMM_WORLD) - 1;
  EXPECT_EQ(window.shared(last).back(), static_cast<std::byte>(last));
}

TEST(Window, OneRanksBadOptionsThrowOnAll) {
  const std::size_t bytes = rank_of(MPI_COMM_WORLD) == 0 ? 8 : 0;
  EXPECT_THROW((Window{MPI_COMM_WORLD, {.flavour = Flavour::create, .bytes = bytes}}),
               std::invalid_argument);
}

TEST(Layout, CountsBytesAndGaps) {
  MPI_Datatype strided = MPI_DATATYPE_NULL;
  MPI_Type_vector(3, 1, 2, MPI_DOUBLE, &strided);
  const auto layout = Layout::adopt(2, strided);
  EXPECT_EQ(layout.bytes(), 48U);
  EXPECT_EQ(layout.extent(), 80U);
}

TEST(Layout, DescribesMoreThanAnIntCanCount) {
  constexpr std::size_t count = (std::size_t{5} << 30) + 7;
  const auto layout = Layout::of<float>(count);
  const Layout seen{static_cast<std::size_t>(layout.count()), layout.type()};
  EXPECT_EQ(seen.bytes(), 4 * count);
  EXPECT_EQ(seen.extent(), 4 * count);
}

}  // namespace
}  // namespace portolan::comm
