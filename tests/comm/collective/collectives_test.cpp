// The interface as users call it: shapes and layouts, requests, plans, own schedules and mistakes.

#include <portolan/comm/collectives.hpp>

#include <bit>
#include <random>
#include <thread>

#include <gmock/gmock.h>

#include <portolan/comm/schedule/builder.hpp>
#include <portolan/comm/schedule/check.hpp>
#include <portolan/portable/arch/device.hpp>

#include "../allocations.hpp"

namespace portolan::comm {
namespace {

using testing::HasSubstr;
using Vector = Kokkos::View<double*, Kokkos::HostSpace>;
using Left = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace>;
using Right = Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace>;

#define EXPECT_REFUSAL(call, words) \
  EXPECT_THAT([&] { call; }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr(words)))

Vector filled(std::size_t count, double value) {
  Vector vector{"vector", count};
  std::fill_n(vector.data(), count, value);
  return vector;
}

std::vector<double> values(const Vector& vector) {
  return {vector.data(), vector.data() + vector.size()};
}

template <class Visit>
void for_each_index(std::size_t rows, std::size_t columns, Visit visit) {
  for (int i = 0; i < static_cast<int>(rows); ++i) {
    for (int j = 0; j < static_cast<int>(columns); ++j) visit(i, j);
  }
}

class Collectives : public testing::Test {
 protected:
  Communicator world{MPI_COMM_WORLD};
  int me = world.rank();
  int ranks = world.size();
  double sum_of_ranks = ranks * (ranks - 1) / 2.0;
};

TEST_F(Collectives, ReduceSingleNumbers) {
  EXPECT_EQ(allreduce(world, 1.0 * me, Sum{}), sum_of_ranks);
  EXPECT_EQ(allreduce(world, 2L, Product{}), 1L << ranks);
  EXPECT_EQ(allreduce(world, -me, Min{}), 1 - ranks);
  EXPECT_EQ(allreduce(world, -me, Max{}), 0);
}

TEST_F(Collectives, BroadcastStructsIntoPartOfAView) {
  struct Colour {
    unsigned char red, green, blue;
  };
  const Kokkos::View<Colour***, Kokkos::HostSpace> image{"image", 4, 5, 6};
  const auto part = Kokkos::subview(image, Kokkos::ALL, std::pair{1, 4}, std::pair{2, 5});
  for (std::size_t i = 0; i < image.size(); ++i) {
    image.data()[i] = {static_cast<unsigned char>(i), 0, static_cast<unsigned char>(me)};
  }
  broadcast(world, part, Root{ranks - 1});
  for (int i = 0; i < static_cast<int>(image.size()); ++i) {
    const bool inside = i / 6 % 5 >= 1 && i / 6 % 5 < 4 && i % 6 >= 2 && i % 6 < 5;
    EXPECT_EQ(image.data()[i].red, i);
    EXPECT_EQ(image.data()[i].blue, inside ? ranks - 1 : me);
  }
}

TEST_F(Collectives, MatchElementsByIndexAcrossLayouts) {
  const Left in{"in", 3, 5};
  const Right out{"out", 3, 5};
  for_each_index(3, 5, [&](int i, int j) { in(i, j) = 10 * i + j + me; });
  allreduce(world, Left::const_type{in}, out, Max{});
  for_each_index(3, 5, [&](int i, int j) { EXPECT_EQ(out(i, j), 10 * i + j + ranks - 1); });
}

TEST_F(Collectives, SplitTheFirstIndexInAnyLayout) {
  const Left mine{"mine", 2, 3};
  const Left all{"all", 2 * static_cast<std::size_t>(ranks), 3};
  for_each_index(2, 3, [&](int i, int j) { mine(i, j) = 10 * (2 * me + i) + j; });
  allgather(world, mine, all);
  for_each_index(all.extent(0), 3, [&](int i, int j) { EXPECT_EQ(all(i, j), 10 * i + j); });
  reduce_scatter(world, all, mine, Sum{});
  for_each_index(2, 3, [&](int i, int j) { EXPECT_EQ(mine(i, j), ranks * all(2 * me + i, j)); });
  alltoall(world, all, all);
  for_each_index(all.extent(0), 3,
                 [&](int i, int j) { EXPECT_EQ(all(i, j), 10 * (2 * me + i % 2) + j); });
}

TEST_F(Collectives, TakeViewsThatPartlyOverlap) {
  constexpr std::size_t count = 50'000;
  const Vector both{"both", count + 3};
  for (std::size_t i = 0; i < count; ++i) both(i) = static_cast<double>(i);
  const Vector out{both.data() + 3, count};
  allreduce(world, Vector{both.data(), count}, out, Sum{});
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(out(i), static_cast<double>(i * ranks));
}

TEST_F(Collectives, IgnoreTheViewsThatARankHasNoUseFor) {
  const Vector out = filled(4, -1);
  broadcast(world, me == 0 ? filled(4, 7) : Vector{}, out, Root{0});
  EXPECT_THAT(values(out), testing::Each(7));
  reduce(world, filled(4, me), me == 0 ? out : Vector{}, Sum{}, Root{0});
  EXPECT_THAT(values(out), testing::Each(me == 0 ? sum_of_ranks : 7));
}

TEST_F(Collectives, AllreduceGivesTheSameBitsEverywhereEveryTime) {
  std::mt19937 random{static_cast<unsigned>(me)};
  const Vector in{"in", 3001};
  const Vector out{"out", 3001};
  for (std::size_t i = 0; i < in.size(); ++i) {
    in(i) = std::ldexp(static_cast<double>(random()) / 3 - 7e8, static_cast<int>(random() % 30));
  }
  for (const Algorithm algorithm : algorithms_for(Collective::allreduce)) {
    const CollectivePlan plan = plan_allreduce(world, in, out, Sum{}, {algorithm});
    std::vector<std::uint64_t> hashes;
    for (int run = 0; run < 3; ++run) {
      std::fill_n(out.data(), out.size(), run);
      plan.run();
      std::uint64_t hash = 0;
      for (const double value : values(out)) hash = mix(hash, std::bit_cast<std::uint64_t>(value));
      for (const std::uint64_t theirs : all_gather(MPI_COMM_WORLD, hash)) hashes.push_back(theirs);
    }
    EXPECT_THAT(hashes, testing::Each(hashes.front())) << name_of(algorithm);
  }
}

TEST_F(Collectives, RequestsKeepTheirViewsAndFinishInAnyOrder) {
  const Communicator other{MPI_COMM_WORLD};
  const std::size_t count = 400'000;  // more than the rings hold
  const Vector a = filled(count, me);
  const Vector b = filled(count, -1);
  const Vector c = filled(count, -1);
  std::array requests{start_broadcast(world, a, Root{ranks - 1}),
                      start_allreduce(other, filled(count, me), b, Sum{}),
                      start_allreduce(world, filled(count, me), c, Max{})};
  while (!requests[me % 3].test()) std::this_thread::yield();
  requests[(me + 1) % 3].wait();
  requests[(me + 2) % 3] = {};
  EXPECT_EQ(std::ranges::count(values(a), ranks - 1), count);
  EXPECT_EQ(std::ranges::count(values(b), sum_of_ranks), count);
  EXPECT_EQ(std::ranges::count(values(c), ranks - 1), count);
}

TEST_F(Collectives, EveryFormOfEveryCollectiveReachesItsKind) {
  const Vector one = filled(1, me + 1);
  const Vector many = filled(ranks, me);
  const Vector out_one = filled(1, 0);
  const Vector out_many = filled(ranks, 0);
  const auto check = [&](const Vector& out, double last, const CollectivePlan& plan,
                         CollectiveRequest request) {
    request.wait();
    EXPECT_EQ(std::exchange(out(out.size() - 1), 0), last);
    plan.start().wait();
    EXPECT_EQ(std::exchange(out(out.size() - 1), 0), last);
  };
  const Root last{ranks - 1};
  check(out_one, ranks, plan_broadcast(world, one, out_one, last),
        start_broadcast(world, one, out_one, last));
  check(out_one, me == last.rank ? 1 : 0, plan_reduce(world, one, out_one, Min{}, last),
        start_reduce(world, one, out_one, Min{}, last));
  check(out_many, ranks, plan_allgather(world, one, out_many),
        start_allgather(world, one, out_many));
  check(out_one, sum_of_ranks, plan_reduce_scatter(world, many, out_one, Sum{}),
        start_reduce_scatter(world, many, out_one, Sum{}));
  check(out_many, ranks - 1, plan_alltoall(world, many, out_many),
        start_alltoall(world, many, out_many));
  plan_broadcast(world, one, last).run();
  EXPECT_EQ(one(0), ranks);
}

TEST_F(Collectives, TellRememberedCallsApart) {
  const Vector data = filled(7, 0);
  for (std::size_t call = 0; call < 60; ++call) {
    // Cycles of three calls are remembered, and those of seven are not.
    const std::size_t count = 1 + call % (call < 30 ? 3 : 7);
    std::fill_n(data.data(), data.size(), me);
    const Vector part{data.data(), count};
    allreduce(world, part, part, Sum{});
    for (std::size_t i = 0; i < data.size(); ++i) EXPECT_EQ(data(i), i < count ? sum_of_ranks : me);
  }
}

TEST_F(Collectives, RunningAPlanAllocatesNothing) {
  if (test::allocations() == 0) GTEST_SKIP() << "not counted under the address sanitizer";
  const Kokkos::View<double**, Kokkos::LayoutRight> pairs{"pairs", 500'000, 2};
  const Kokkos::View<double*> data{pairs.data(), pairs.size()};
  const auto strided = Kokkos::subview(pairs, Kokkos::ALL, 0);
  for (const CollectivePlan& plan :
       {plan_broadcast(world, data, Root{0}), plan_allreduce(world, data, data, Sum{}),
        plan_allreduce(world, strided, strided, Max{})}) {
    plan.run();
    const long before = test::allocations();
    plan.run();
    plan.start().wait();
    EXPECT_EQ(test::allocations(), before);
  }
}

TEST_F(Collectives, PlansSayHowTheyRun) {
  const Vector data = filled(1000, 1);
  const CollectiveOptions options{Algorithm::chain, CollectiveTransport::messages, 1000};
  EXPECT_EQ(to_string(plan_broadcast(world, data, Root{0}, options).choice()),
            "chain over messages in chunks of 1024 bytes");
  const Communicator apart{MPI_COMM_WORLD, {}, {.shared_memory_limit = 0}};
  EXPECT_EQ(
      plan_broadcast(apart, data, Root{0}, {Algorithm::flat, CollectiveTransport::single_copy})
          .choice()
          .transport,
      CollectiveTransport::messages);
}

TEST_F(Collectives, PlansBroadcastBetweenDevicesInASingleCopy) {
  if (!portable::arch::on_gpu || ranks == 1) GTEST_SKIP() << "needs two ranks and a GPU";
  const Kokkos::View<double*> whole{"whole", 1 << 20};
  const auto part = Kokkos::subview(whole, std::pair{3, 1'000'000});
  const CollectivePlan plan = plan_broadcast(world, part, Root{1});
  EXPECT_EQ(plan.choice().transport, CollectiveTransport::single_copy);
  for (int round = 0; round < 3; ++round) {
    Kokkos::deep_copy(world.space(), whole, 10.0 * round + me);
    plan.run();
    const Vector found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, whole);
    EXPECT_EQ(std::ranges::count(values(found), 10 * round + 1),
              (me == 1 ? whole.size() : part.size()));
  }
}

TEST_F(Collectives, OneShotDeviceBroadcastsMapNoViewForLongerThanTheCall) {
  if (!portable::arch::on_gpu || ranks == 1) GTEST_SKIP() << "needs two ranks and a GPU";
  constexpr std::size_t count = 8 << 20;
  const auto broadcast_a_new_view = [&](int root) {
    const Kokkos::View<double*> data{"data", count};
    Kokkos::deep_copy(world.space(), data, 10.0 * root + me);
    broadcast(world, data, Root{root}, {.transport = CollectiveTransport::single_copy});
    const Vector found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, data);
    EXPECT_EQ(std::ranges::count(values(found), 11 * root), count);
  };
  const auto free_bytes = [] {
    MPI_Barrier(MPI_COMM_WORLD);
    return all_gather(MPI_COMM_WORLD, portable::arch::free_gpu_bytes()).front();
  };
  for (int root = 0; root < ranks; ++root)
    broadcast(world, Kokkos::View<int*>{"start", count}, Root{root});
  const std::int64_t before = free_bytes();
  for (int root = 0; root < ranks; ++root) broadcast_a_new_view(root);
  EXPECT_LT(before - free_bytes(), count * sizeof(double));
}

// Blocks travel in two pieces by way of the next rank.
TEST_F(Collectives, RunTheCallersOwnSchedule) {
  ScheduleBuilder builder{Collective::alltoall, ranks, 0, 2};
  for (int to = 0; to < ranks; ++to) {
    for (int chunk = 0; chunk < 2 * ranks; ++chunk) {
      const int from = chunk / 2;
      auto value = ScheduleBuilder::input(from, 2 * to + chunk % 2);
      value = builder.add({value}, builder.scratch((from + 1) % ranks));
      builder.add({value}, ScheduleBuilder::output(to, chunk));
    }
  }
  Schedule schedule = builder.finish();
  if (ranks > 1) schedule.steps.front().back().waits.push_back({ranks - 1, 0});
  for (const auto transport : {CollectiveTransport::shared, CollectiveTransport::single_copy,
                               CollectiveTransport::messages}) {
    const Right data{"data", static_cast<std::size_t>(ranks), 99};
    for_each_index(ranks, 99, [&](int i, int j) { data(i, j) = 1000 * me + 100 * i + j; });
    plan_alltoall(world, data, data,
                  {.transport = transport, .chunk_bytes = 128, .schedule = &schedule})
        .run();
    for_each_index(ranks, 99,
                   [&](int i, int j) { EXPECT_EQ(data(i, j), 1000 * i + 100 * me + j); });
  }

  const Vector data = filled(ranks, 0);
  EXPECT_REFUSAL(allreduce(world, data, data, Sum{}, {.schedule = &schedule}), "is for alltoall");
  schedule.steps.back().front().sources.clear();
  EXPECT_REFUSAL((void)plan_alltoall(world, data, data, {.schedule = &schedule}),
                 "step 0: has no source");
}

TEST_F(Collectives, RefuseBadArgumentsAndGoOn) {
  const Vector three = filled(3, 1);
  const Vector long_one = filled(1003, 1);
  EXPECT_REFUSAL(broadcast(world, three, Root{ranks}), "is not one of the");
  EXPECT_REFUSAL(broadcast(world, three, Root{-1}), "root -1");
  EXPECT_REFUSAL(allreduce(world, three, long_one, Sum{}), "input is 3 and the output is 1003");
  EXPECT_REFUSAL(allgather(world, three, long_one), "times as many elements");
  EXPECT_REFUSAL(reduce_scatter(world, long_one, three, Sum{}), "times as many elements");
  EXPECT_REFUSAL(alltoall(world, three, long_one), "the same number of elements");
  EXPECT_REFUSAL(broadcast(world, three, Root{0}, {Algorithm::ring}), "has no ring algorithm");
  EXPECT_REFUSAL(broadcast(world, three, Root{0}, {Algorithm::flat, CollectiveTransport::mpi}),
                 "at most one of");
  EXPECT_EQ(allreduce(world, 1, Sum{}), ranks);
}

TEST_F(Collectives, PlansRefuseOnAllRanksWhatOneGetsWrong) {
  if (ranks == 1) GTEST_SKIP() << "needs two ranks";
  const Vector three = filled(3, 1);
  const Vector mine = filled(me == 1 ? 4 : 3, 1);
  EXPECT_REFUSAL((void)plan_allreduce(world, three, mine, Sum{}),
                 "allreduce on rank 1: the input is 3");
  EXPECT_REFUSAL((void)plan_broadcast(world, mine, Root{0}), "Rank 1 has broadcast of 4 ");
  EXPECT_REFUSAL((void)plan_broadcast(world, three, Root{me}), "root 1");
  const auto plan_in_own_layout = [&] {
    return me == 0 ? plan_broadcast(world, Left{"left", 2, 3}, Root{0})
                   : plan_broadcast(world, Right{"right", 2, 3}, Root{0});
  };
  EXPECT_REFUSAL((void)plan_in_own_layout(), "transposed layout");
  EXPECT_EQ(allreduce(world, 1, Sum{}), ranks);
}

TEST_F(Collectives, OneShotCallsNoticeADisagreementOnANode) {
  if (ranks == 1 || world.topology().nodes() > 1) GTEST_SKIP() << "needs one node with two ranks";
  const Vector data = filled(1, 1);
  EXPECT_REFUSAL(
      allreduce(world, data, data, me == 0 ? Reduction::min : Reduction::max, {Algorithm::flat}),
      "the ranks disagree");
  EXPECT_THROW(broadcast(world, data, Root{0}), std::runtime_error);
}

}  // namespace
}  // namespace portolan::comm
