// All ranks of a test share one node, so its monotonic clock is the truth that estimates are held
// against. Bounds come from the estimates' own errors, which grow on a busy machine.
#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include <portolan/bench/harness/sampler.hpp>
#include <portolan/bench/harness/watchdog.hpp>

namespace portolan::bench {
namespace {

using namespace std::chrono_literals;

int rank() { return comm::rank_of(MPI_COMM_WORLD); }

double largest(double mine) {
  MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return mine;
}

/// The first rank's `now`, exactly.
double true_time() {
  static const auto origin = comm::all_gather(MPI_COMM_WORLD, clock_origin()).front();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - origin}.count();
}

/// How far `clock` reads outside the true times just before and after.
double error_of(const GlobalClock& clock) {
  const double before = true_time();
  const double read = clock.now();
  return std::max({0.0, before - read, read - true_time()});
}

double offset_clock() { return true_time() + 1000.0 * rank(); }

/// Far beyond any quartz, so that it stands out in a short test.
double injected_drift() { return 0.02 * rank(); }
double drifting_clock() { return true_time() * (1 + injected_drift()) - 7.0 * rank(); }

class Timing : public testing::Test {
  void SetUp() override { true_time(); }
};

TEST_F(Timing, RanksOnOneNodeShareTheClockExactly) {
  const GlobalClock clock{MPI_COMM_WORLD};
  EXPECT_EQ(clock.error(), 0);
  EXPECT_LT(error_of(clock), 1e-9);
}

TEST_F(Timing, FindsAnInjectedOffset) {
  const GlobalClock clock{MPI_COMM_WORLD, offset_clock};
  EXPECT_GT(clock.error(), 0);
  EXPECT_LT(clock.error(), 0.1);
  EXPECT_LE(error_of(clock), clock.error() + 1e-9);
}

TEST_F(Timing, FollowsAnInjectedDrift) {
  GlobalClock clock{MPI_COMM_WORLD, drifting_clock};
  const double first_error = clock.error();
  std::this_thread::sleep_for(200ms);
  ASSERT_TRUE(clock.refresh(largest(clock.now())));
  // Clocks part during the ping-pongs too, which the bounds do not see.
  const double slack = first_error + clock.error() + 4e-4;
  EXPECT_NEAR(clock.drift(), 1 / (1 + injected_drift()) - 1, slack / 0.2);
  const double refreshed = true_time();
  std::this_thread::sleep_for(100ms);  // uncorrected, rank 1 would be 2 ms out
  EXPECT_LE(error_of(clock), slack * (1 + (true_time() - refreshed) / 0.2));
}

TEST_F(Timing, AClockIsMadeOnceForEachCommunicator) {
  const auto one = comm::OwnedComm::duplicate(MPI_COMM_WORLD);
  const auto other = comm::OwnedComm::duplicate(MPI_COMM_WORLD);
  const GlobalClock* first = &GlobalClock::of(one.get());
  EXPECT_EQ(first, &GlobalClock::of(one.get()));
  EXPECT_NE(first, &GlobalClock::of(other.get()));
}

TEST_F(Timing, RanksWithOffsetClocksStartTogether) {
  GlobalClock clock{MPI_COMM_WORLD, offset_clock};
  StartLine line{MPI_COMM_WORLD, &clock};
  double closest = HUGE_VAL;
  for (int i = 0; i < 20; ++i) {
    spin_for(1e-4 * rank());
    const double lateness = line.wait();
    const double aimed_at = true_time() - lateness;
    closest = std::min(closest, largest(aimed_at) + largest(-aimed_at) - 2 * clock.error());
  }
  EXPECT_LT(closest, 2e-6);
}

/// Each reading takes the last rank `reading_seconds`, so it learns of a start that much too late.
double reading_seconds = 0;
double slow_clock() {
  if (rank() == comm::size_of(MPI_COMM_WORLD) - 1) spin_for(reading_seconds);
  return now();
}

TEST_F(Timing, TheIntervalGrowsUntilASlowRankMakesIt) {
  GlobalClock clock{MPI_COMM_WORLD, slow_clock};
  StartLine line{MPI_COMM_WORLD, &clock};
  ASSERT_LT(line.interval(), 1e-5);
  reading_seconds = 1e-4;
  for (int i = 0; i < 12; ++i) line.wait();
  reading_seconds = 0;
  EXPECT_GT(line.interval(), 1e-4);
}

TEST_F(Timing, LateSamplesAreCountedAndNeverKept) {
  GlobalClock clock{MPI_COMM_WORLD, slow_clock};
  StartLine line{MPI_COMM_WORLD, &clock};
  std::size_t rounds = 0;
  const auto taken = Sampler{MPI_COMM_WORLD, line}.sample(
      {.seconds = 0, .warm_up_seconds = 0}, [&](Stopwatch& watch) {
        const bool sabotaged = ++rounds % 2 == 0 && line.clock() != nullptr;
        reading_seconds = sabotaged ? 3e-3 : 0;
        watch.line_up();
        reading_seconds = 0;
        if (!sabotaged) return;  // a round that does not start the watch counts as zero
        watch.start();
        spin_for(1e-6);
        watch.stop();
      });
  EXPECT_GE(taken.late, 3U);
  EXPECT_THAT(taken.seconds, testing::ElementsAre(0, 0, 0));
}

TEST_F(Timing, RanksThatAreAlwaysLateFallBackToABarrier) {
  GlobalClock clock{MPI_COMM_WORLD, slow_clock};
  StartLine line{MPI_COMM_WORLD, &clock};
  reading_seconds = 3e-3;
  const auto taken = Sampler{MPI_COMM_WORLD, line}.sample(
      {.seconds = 0, .warm_up_seconds = 0}, [&](Stopwatch& watch) { watch.line_up(); });
  reading_seconds = 0;
  EXPECT_EQ(line.clock(), nullptr);
  EXPECT_EQ(taken.seconds.size(), 3U);
}

TEST(Watchdog, BarksOnlyWhenNotFed) {
  std::atomic<bool> barked = false;
  const Watchdog watchdog{0.2, [&] {
                            barked = true;
                            barked.notify_all();
                          }};
  for (const double end = now() + 0.3; now() < end; std::this_thread::sleep_for(1ms)) {
    Watchdog::feed();
  }
  EXPECT_FALSE(barked);
  barked.wait(false);
}

}  // namespace
}  // namespace portolan::bench
