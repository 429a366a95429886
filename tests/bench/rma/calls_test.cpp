// Each measurement makes the calls that docs/one-sided.md gives for it, and times the stated ones.
// shim.hpp explains the traces. They are for 3 ranks and messages of 16 bytes.
#include <algorithm>
#include <set>

#include <fnmatch.h>
#include <gmock/gmock.h>

#include <portolan/bench/results/units.hpp>
#include <portolan/comm/core/mpi.hpp>
#include <portolan/tests/bench/rma/families.hpp>
#include <portolan/tests/bench/rma/shim.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::test {
namespace {

/// A trace may hold `*`, where polling makes it vary. `{` and `}` stand for the ends of a round
/// under locks: the barrier, and a target's lock on its own slots to prepare and check them.
struct Claim {
  const char* point;  ///< a name, and axes apart from `bytes`
  int bytes_moved;
  const char* first_rank;
  const char* second_rank;
};

// clang-format off
constexpr Claim skampi[]{
  {"onesided_dummy", 0, "B | |", "B | |"},
  {"Win_create", 0, "B | create | free", "B | create | free"},
  {"Win_free window=allocate", 3, "fence(precede) put0:1 fence(succeed) B | free | allocate", "fence(precede) put1:1 fence(succeed) B | free | allocate"},
  {"Win_fence_open", 0, "B | fence | fence", "B | fence | fence"},
  {"Win_fence_close type=double", 24, "fence B put0:8 | fence |", "fence B put1:8 | fence |"},
  {"Win_fence_close_collective", 32, "fence B | fence |", "fence B put0 | fence |"},
  {"Win_fence_close_delayed messages=2", 96, "fence B put1 put1@16 ~ | fence |", "fence B put2 put2@16 ~ | fence |"},
  {"Win_fence_openclose", 3, "fence B put0:1 | fence |", "fence B put1:1 | fence |"},
  {"Win_post", 0, "B | post012 | start012 complete wait", "B | post012 | start012 complete wait"},
  {"Win_start", 0, "B | start12 | complete", "post0 B wait"},
  {"Win_start_delayed_post", 0, "B | start12 | complete", "B ~ post0 wait"},
  {"Win_complete", 32, "start12 B put1 put2 | complete |", "post0 B wait"},
  {"Win_startcomplete", 32, "B | start12 put1 put2 complete |", "post0 B wait"},
  {"Win_complete_n messages=2", 64, "start12 B put1 put2 put1@16 put2@16 ~ | complete |", "post0 B wait"},
  {"Win_complete_delayed_wait", 32, "start12 B put1 put2 | complete |", "post0 B ~ wait"},
  {"Win_wait_early_complete", 32, "post12 B ~ | wait |", "start0 B put0 complete"},
  {"Win_wait_delayed_complete", 32, "post12 B | wait |", "start0 B put0 ~ complete"},
  {"Win_test", 32, "post12 B | test |*", "start0 put0 complete B"},
  {"Win_test_delayed", 32, "post12 B | test |*", "start0 B put0 ~ complete"},
  {"Win_lock", 0, "B B | lock1x | unlock1 B", "{ B }"},
  {"Win_lock_desync", 0, "B B | lock1x | unlock1 B", "{ B ~ }"},
  {"Win_unlock", 16, "B lock1x B put1 ~ | unlock1 | B", "{ B }"},
  {"Put", 16, "fence B | put1 | fence", "fence B fence"},
  {"Get_callduration", 16, "fence B | get1 | fence", "fence B fence"},
  {"Put_fence", 16, "fence B | put1 fence |", "fence B | fence |"},
  {"Get_fence", 16, "fence B | get1 fence |", "fence B | fence |"},
  {"Put_dedicated", 16, "start1 B | put1 complete |", "post0 B | wait |"},
  {"Get_dedicated", 16, "start1 B | get1 complete |", "post0 B | wait |"},
  {"Put_passive", 16, "B lock1x B | put1 unlock1 | B", "{ B }"},
  {"Get_passive busy=100", 16, "B lock1x B | get1 unlock1 | B", "{ B ~ }"},
  {"Put_passive_concurrent lock=shared", 48, "{ B | lock0s put0 unlock0 | }", "B B | lock0s put0@16 unlock0 | B"},
  {"Put_fence_bidirectional", 32, "fence B | put1 fence |", "fence B | put0 fence |"},
  {"Pingpong_Put_Put iterations=2", 32, "fence B | put1 fence fence put1 fence fence |", "fence B | fence put0 fence fence put0 fence |"},
  {"Get_Pingpong", 32, "fence B | get1 fence fence |", "fence B | fence get0 fence |"},
  {"Put_activewait_get", 16, "B lock_all B | put1 flush1 get1@8:8 flush1 | unlock_all B", "{ B }"},
  {"Put_activewait_twosided", 16, "B lock_all lock_all B | put1 flush1 replace1:8 flush1 recv1 | unlock_all unlock_all B", "{ lock_all B *fetch_read1:8 flush1 send0:0 unlock_all }"},
  {"Put_activewait_twosided_sleep", 16, "B lock_all lock_all B | put1 flush1 replace1:8 flush1 recv1 | unlock_all unlock_all B", "{ lock_all B *fetch_read1:8 flush1 send0:0 unlock_all }"},
  {"Accumulate_activewait_twosided", 16, "B lock_all lock_all B | sum1 flush1 replace1:8 flush1 recv1 | unlock_all unlock_all B", "{ lock_all B *fetch_read1:8 flush1 send0:0 unlock_all }"},
  {"Get_activewait", 16, "B lock_all B | rget1 *Test | unlock_all B", "{ B }"},
  {"Get_activewait_sleep", 16, "B lock_all B | rget1 *Test | unlock_all B", "{ B }"},
  {"Accumulate op=replace", 16, "start1 B | replace1 complete |", "post0 B | wait |"},
  {"Accumulate_concurrent", 32, "post12 B | wait |", "start0 B sum0 complete"},
  {"Accumulate_concurrent_multi messages=2", 96, "B | fence sum1 sum2@16 fence |", "B | fence sum2 sum0@16 fence |"},
  {"Caching", 32, "fence B put1 put2 ~ | fence |", "fence B ~ |* fence |"},
  {"Combining_Put_fence messages=3", 48, "fence B | put1 put1@16 put1@32 fence |", "fence B | fence |"},
  {"Combining_Put_dedicated messages=2", 32, "start1 B | put1 put1@16 complete |", "post0 B | wait |"},
  {"Datatype_int", 4800, "fence B | put1:4800 fence |", "fence B | fence |"},
  {"Datatype_simple", 4800, "fence B | put1:4800/vector fence |", "fence B | fence |"},
  {"Datatype_simple_Get", 4800, "fence B | get1:4800/vector fence |", "fence B | fence |"},
  {"Datatype_complex_once", 4800, "fence B | put1:4800/struct600 fence |", "fence B | fence |"},
  {"Datatype_complex_everytime", 4800, "fence B | put1:4800/struct600/new fence |", "fence B | fence |"},
  {"Datatype_complex_Get", 4800, "fence B | get1:4800/struct600/new fence |", "fence B | fence |"},
  {"Datatype_complex_mixed_once", 4800, "fence B | put1:4800/struct400 fence |", "fence B | fence |"},
  {"Datatype_complex_mixed_everytime", 4800, "fence B | put1:4800/struct400/new fence |", "fence B | fence |"},
  {"Put_Shift distance=2", 48, "B | fence put2 fence |", "B | fence put0 fence |"},
  {"Put_Exchange messages=2", 96, "B | fence put1 put2@16 fence |", "B | fence put2 put0@16 fence |"},
  {"Put_Exchange_passive messages=2", 96, "{ B | lock1s put1 unlock1 lock2s put2@16 unlock2 | }", "{ B | lock2s put2 unlock2 lock0s put0@16 unlock0 | }"},
  {"Exchange messages=2", 96, "B | irecv1 irecv2 isend1 isend2 Waitall4 |", "B | irecv0 irecv2 isend2 isend0 Waitall4 |"},
  {"onesided_bcast repetitions=2", 96, "B | fence put0 put1 put2 put0@16 put1@16 put2@16 fence |", "B | fence fence |"},
  {"onesided_alltoall", 144, "B | fence put0 put1 put2 fence |", "B | fence put0@16 put1@16 put2@16 fence |"},
  {"multi_Alltoall repetitions=2", 288, "B | alltoall3 alltoall3 |", "B | alltoall3 alltoall3 |"},
  {"onesided_reduce", 48, "B | fence sum0 fence |", "B | fence sum0 fence |"},
  {"onesided_allreduce", 144, "B | fence sum1 sum2 sum0 fence |", "B | fence sum2 sum0 sum1 fence |"},
  {"Send", 16, "B | ssend1 |", "B | recv0 |"},
  {"Isend_callduration", 16, "B | isend1 | Waitall1", "B irecv0 Waitall1"},
  {"onesided_borderexchange iterations=1", 96, "B | post12 start12 get2@64 get1@64 complete wait |", "B | post02 start02 get0@64 get2@64 complete wait |"},
  {"onesided_borderexchange_fence iterations=1", 96, "B | fence(precede) get2@64 get1@64 fence(succeed) |", "B | fence(precede) get0@64 get2@64 fence(succeed) |"},
  {"twosided_borderexchange iterations=1", 96, "B | irecv2 isend1 irecv1 isend2 Waitall4 |", "B | irecv0 isend2 irecv2 isend0 Waitall4 |"},
};
static_assert(std::size(skampi) == 68);

// NOSTORE needs an empty epoch first, NOPUT is false on a target, and NOCHECK needs a barrier.
#define SETTLE "fence(precede) fence(precede,succeed) "
constexpr Claim variants[]{
  {"Win_fence_open assert=all", 0, SETTLE "B | fence(store,put,precede) | fence(store,put,precede,succeed)", SETTLE "B | fence(store,put,precede) | fence(store,put,precede,succeed)"},
  {"Win_fence_close assert=nosucceed put=false", 0, "fence B | fence(succeed) |", "fence B | fence(succeed) |"},
  {"Win_fence_close_collective assert=all", 32, SETTLE "fence(store,precede) B | fence(store,put,succeed) |", SETTLE "fence(store,put,precede) B put0 | fence(store,put,succeed) |"},
  {"Win_post assert=nocheck", 0, "B | post012(check) | B start012(check) complete wait", "B | post012(check) | B start012(check) complete wait"},
  {"Win_start assert=all", 0, SETTLE "B | start12(check) | complete", SETTLE "post0(check,store,put) B wait"},
  {"Win_start_delayed_post assert=all late=2", 0, SETTLE "B | start12 | complete", SETTLE "B post0(store,put) wait"},
  {"Win_complete assert=all", 32, SETTLE "B start12(check) B put1 put2 | complete |", SETTLE "post0(check,store) B B wait"},
  {"Win_wait_early_complete assert=noput put=false", 0, "post12(put) B ~ | wait |", "start0 B complete"},
  {"Win_lock assert=all lock=shared target=2", 0, "B B | lock2s(check) | unlock2 B", "B B B"},
  {"Win_create window=allocate", 0, "B | allocate | free", "B | allocate | free"},
  {"Win_create window=shared", 0, "B | shared | free", "B | shared | free"},
  {"Win_create window=dynamic", 0, "B | dynamic attach | free", "B | dynamic attach | free"},
  {"Accumulate_concurrent_multi messages=2 disjoint=false", 96, "B | fence sum1 sum2 fence |", "B | fence sum2 sum0 fence |"},
  {"Put_fence warm=true", 16, "fence B | put1 fence | fence B | put1 fence |", "fence B | fence | fence B | fence |"},
};

// A stream makes one untimed pass, and here one timed pass.
constexpr Claim successors[]{
  {"put_latency", 16, "B lock1s put1 flush1 B | put1 flush1 | unlock1 B", "{ B }"},
  {"put_latency method=flush_local", 16, "B lock1s put1 flush_local1 B | put1 flush_local1 flush1 | unlock1 B", "{ B }"},
  {"put_latency method=lock", 16, "B lock1s put1 unlock1 B | lock1s put1 unlock1 | B", "{ B }"},
  {"put_latency method=lock_all", 16, "B lock_all put1 unlock_all B | lock_all put1 unlock_all | B", "{ B }"},
  {"put_latency method=pscw", 16, "start1 put1 complete B | start1 put1 complete |", "post0 wait B | post0 wait |"},
  {"put_latency method=fence", 16, "fence(precede) put1 fence B | put1 fence | fence(succeed)", "fence(precede) fence B | fence | fence(succeed)"},
  {"put_latency method=request", 16, "B lock1s rput1 Wait B | rput1 Wait flush1 | unlock1 B", "{ B }"},
  {"get_latency method=request", 16, "* B | rget1 Wait flush1 | unlock1 B", "{ B }"},
  {"accumulate_latency method=request", 16, "* B | rsum1 Wait flush1 | unlock1 B", "{ B }"},
  {"get_accumulate_latency", 32, "* B | get_sum1 flush1 | unlock1 B", "{ B }"},
  {"get_accumulate_latency method=request", 32, "* B | rget_sum1 Wait flush1 | unlock1 B", "{ B }"},
  {"fetch_and_op type=int64", 16, "* B | fetch_sum1:8 flush1 | unlock1 B", "{ B }"},
  {"compare_and_swap", 8, "* B | swap1:4 flush1 | unlock1 B", "{ B }"},
  {"put_bandwidth messages=3", 48, "* B | put1 put1@16 put1@32 flush1 | unlock1 B", "{ B }"},
  {"get_bandwidth messages=2", 32, "* B | get1 get1@16 flush1 | unlock1 B", "{ B }"},
  {"put_bidirectional messages=2", 64, "* B | post1 start1 put1 put1@16 complete wait |", "* B | post0 start0 put0 put0@16 complete wait |"},
  {"Datatype_strided", 16, "fence B | put1/gapped fence |", "fence B | fence |"},
  {"Datatype_strided_Get", 16, "fence B | get1/gapped fence |", "fence B | fence |"},
  {"passive_progress operation=accumulate busy=100", 16, "B B | lock1x sum1 unlock1 | B", "{ B ~ }"},
};

constexpr Claim point_to_point[]{
  {"latency", 16, "send1 recv1 B | send1 recv1 |", "recv0 send0 B | recv0 send0 |"},
  {"bandwidth messages=2", 32, "* B | isend1 isend1 Waitall2 recv1 |", "* B | irecv0 irecv0 Waitall2 send0:1 |"},
  {"bidirectional messages=2", 64, "* B | irecv1 irecv1 isend1 isend1 Waitall4 |", "* B | irecv0 irecv0 isend0 isend0 Waitall4 |"},
  {"message_rate messages=2", 32, "* B | isend1 isend1 Waitall2 recv1 |", "* B | irecv0 irecv0 Waitall2 send0:1 |"},
};
// clang-format on

std::string expand(std::string_view trace, int rank) {
  const std::string own = "lock" + std::to_string(rank) + "x unlock" + std::to_string(rank);
  std::string text;
  for (const char letter : trace) {
    text += letter == '{' ? own + " B" : letter == '}' ? "B " + own : std::string(1, letter);
  }
  return text;
}

void expect_kept(const std::string& family, const Claim& claim) {
  SCOPED_TRACE(claim.point);
  const auto words = bench::split(claim.point, ' ');
  const std::string name = family + '/' + std::string{words.front()};
  std::vector<std::string> axes{words.begin() + 1, words.end()};
  for (const bench::Axis& axis : mpi_families().match({name}).front()->axes) {
    if (axis.name == "bytes") axes.push_back("bytes=" + std::to_string(shim::usual_bytes));
  }
  const auto results = measure_quickly(mpi_families(), name, axes);
  const int rank = comm::rank_of(MPI_COMM_WORLD);
  if (rank > 1) return;
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0].status, bench::Status::passed) << results[0].reason;
  EXPECT_EQ(bench::field<std::int64_t>(results[0].details, "bytes_moved"), claim.bytes_moved);
  const std::string wanted = expand(rank == 0 ? claim.first_rank : claim.second_rank, rank);
  const std::string made = shim::last_round();
  EXPECT_EQ(fnmatch(wanted.c_str(), made.c_str(), 0), 0)
      << "claimed: " << wanted << "\n   made: " << made;
}

class Calls : public testing::Test {
  void SetUp() override {
    if (comm::size_of(MPI_COMM_WORLD) != 3) GTEST_SKIP() << "the traces are for 3 ranks";
  }
};

TEST_F(Calls, OfSkampisMeasurements) {
  for (const Claim& claim : skampi) expect_kept("rma", claim);
}

TEST_F(Calls, UnderAssertionsAndOtherAxes) {
  for (const Claim& claim : variants) expect_kept("rma", claim);
}

TEST_F(Calls, OfTheSuccessors) {
  for (const Claim& claim : successors) expect_kept("rma", claim);
}

TEST_F(Calls, OfPointToPoint) {
  for (const Claim& claim : point_to_point) expect_kept("p2p", claim);
}

TEST_F(Calls, AreClaimedForEveryOneSidedMeasurement) {
  std::set<std::string_view> claimed;
  for (const Claim& claim : skampi) claimed.insert(bench::split(claim.point, ' ').front());
  EXPECT_EQ(claimed.size(), 68U);
  for (const Claim& claim : successors) claimed.insert(bench::split(claim.point, ' ').front());
  EXPECT_EQ(claimed.size(), mpi_families().match({"rma"}).size());
}

}  // namespace
}  // namespace portolan::test
