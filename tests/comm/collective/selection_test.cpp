// The choices that depend on hardware which the other tests may not have.

#include <portolan/comm/collective/selection.hpp>

#include <gtest/gtest.h>

namespace portolan::comm::collective {
namespace {

using enum CollectiveTransport;

constexpr Setting one_gpu{.ranks = 2, .shared_gpu = true};
constexpr Setting two_gpus{.ranks = 2};

CollectiveChoice device_broadcast(const Setting& setting, std::size_t bytes, Form form) {
  return choose(setting, {.block_bytes = bytes, .device = true, .form = form}, {});
}

TEST(Selection, MapsViewsForOneCallOnlyToSaveATurnOnTheGpu) {
  EXPECT_EQ(device_broadcast(one_gpu, 4 << 20, Form::blocking).transport, single_copy);
  EXPECT_EQ(device_broadcast(one_gpu, 4 << 20, Form::request).transport, shared);
  EXPECT_EQ(device_broadcast(two_gpus, 4 << 20, Form::blocking).transport, shared);
  EXPECT_EQ(device_broadcast(two_gpus, 8, Form::plan).transport, single_copy);
  EXPECT_TRUE(device_broadcast(one_gpu, 8, Form::blocking).staged);
}

TEST(Selection, StagesLongerWhereRanksShareAGpu) {
  const Task task{.collective = Collective::alltoall, .block_bytes = 512 << 10, .device = true};
  EXPECT_TRUE(choose(one_gpu, task, {}).staged);
  EXPECT_FALSE(choose(two_gpus, task, {}).staged);
}

// Only the root of a broadcast can work in place, and the ranks must still choose alike.
TEST(Selection, SplitsALongBroadcastBetweenTwoCores) {
  for (const bool in_place : {false, true}) {
    const Task task{.block_bytes = 1 << 20, .in_place = in_place};
    EXPECT_EQ(choose({.ranks = 2, .single_copy = true}, task, {}).transport, single_copy);
    EXPECT_EQ(choose({.ranks = 3, .single_copy = true}, task, {}).transport, shared);
    EXPECT_EQ(choose({.ranks = 2, .single_copy = false}, task, {}).transport, shared);
  }
}

}  // namespace
}  // namespace portolan::comm::collective
