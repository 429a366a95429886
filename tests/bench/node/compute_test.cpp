// The compute and runtime benchmarks pass with their kernels, and fail with sabotaged ones.

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include <portolan/bench/compute/instruction_latency.hpp>
#include <portolan/bench/compute/workload.hpp>
#include <portolan/bench/runtime/overheads.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

using portable::Space;
using Shape = portable::BytesAndFlopsShape;

template <class T>
class BytesAndFlops : public testing::Test {};
using Types = testing::Types<float, double, std::uint32_t, std::uint64_t>;
TYPED_TEST_SUITE(BytesAndFlops, Types);

/// The wrong values that are found when the kernel gets `actual` in place of `shape`.
template <class T>
std::size_t wrong_values(const Shape& shape, const Shape& actual) {
  const Workload<T> workload{shape, [&](const Space& space, const Shape&, const auto&... arrays) {
                               portable::BytesAndFlops<T>::run(space, actual, arrays...);
                             }};
  workload.launch();
  return workload.count_wrong();
}

TYPED_TEST(BytesAndFlops, IsRightForRandomShapes) {
  std::mt19937 random{7};
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 64; ++trial) {
    Shape shape{.rows = up_to(5),
                .columns = up_to(trial % 2 == 0 ? 40 : 1500),
                .passes = up_to(2),
                .stride = trial % 3 == 0 ? 1 << up_to(5) : 1,
                .chains = trial % portable::max_chains + 1,
                .steps = up_to(trial % 5 == 0 ? 200 : 10) - 1};
    shape.team_size = up_to(portable::BytesAndFlops<TypeParam>::max_team_size(Space{}, shape));
    EXPECT_EQ(wrong_values<TypeParam>(shape, shape), 0) << "trial " << trial;
  }
}

TYPED_TEST(BytesAndFlops, AnyWorkLeftOutIsFound) {
  const Shape shape{.rows = 3, .columns = 100, .chains = 8, .steps = 4096};
  for (const auto count : {&Shape::rows, &Shape::chains, &Shape::steps}) {
    Shape less = shape;
    --(less.*count);
    EXPECT_GE(wrong_values<TypeParam>(shape, less), 100);
  }
  Shape narrower = shape;
  --narrower.columns;
  EXPECT_EQ(wrong_values<TypeParam>(shape, narrower), 3);
}

TEST(BytesAndFlops, ValuesStayFiniteAtAnyNumberOfSteps) {
  const Shape shape{.columns = 4, .chains = 2, .steps = 3'000'000};
  portable::Array<float> sums;
  const Workload<float> workload{
      shape, [&](const Space& space, const Shape&, const auto& a, const auto& b, const auto& c) {
        portable::BytesAndFlops<float>::run(space, shape, a, b, sums = c);
      }};
  workload.launch();
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, sums.view());
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(host(i) > 1 && host(i) < 30) << host(i);
}

TEST(BytesAndFlops, CountsAsTheKokkosBenchmarkDoes) {
  const Shape shape{.rows = 10, .columns = 7, .passes = 3, .stride = 4, .chains = 8, .steps = 64};
  EXPECT_EQ(Workload<float>::bytes(shape), 3 * 10 * 7 * 3 * 4);
  EXPECT_EQ(Workload<float>::operations(shape), 10 * 7 * 3 * (2 * 64 * 8 + 2 * 7));
}

template <class T>
Status chain_status(const std::string& op, int missing) {
  const ChainKernel<T> kernel = [&](portable::DependentChain<T> chain) {
    chain.steps = std::max(chain.steps - missing, 0);
    return chain.run(Space{});
  };
  return test::measure([&](State& state) { measure_instruction_latency(state, kernel); },
                       {{"op", op}})
      .status;
}

TEST(InstructionLatency, AShorterChainFails) {
  for (const std::string op : {"add", "multiply", "fma", "divide", "sqrt"}) {
    const int missing = op == "sqrt" ? 1 << 30 : portable::chain_block;  // square roots settle
    EXPECT_EQ(chain_status<float>(op, 0), Status::passed) << op;
    EXPECT_EQ(chain_status<double>(op, 0), Status::passed) << op;
    EXPECT_EQ(chain_status<float>(op, missing), Status::failed) << op;
    EXPECT_EQ(chain_status<double>(op, missing), Status::failed) << op;
  }
}

TEST(Runtime, OneLostLaunchFails) {
  for (const bool sabotaged : {false, true}) {
    bool lose = sabotaged;
    const auto kernel = [&](const Space& space, const auto& counter) {
      if (!std::exchange(lose, false)) portable::increment(space, counter);
    };
    const auto run = [&](State& state) { measure_launch(state, kernel, Fence::after_each); };
    EXPECT_EQ(test::measure(run).status, sabotaged ? Status::failed : Status::passed);
  }
}

TEST(Runtime, OneLostTermOrUpdateFails) {
  for (const std::size_t missing : {0, 1}) {
    const Status expected = missing == 0 ? Status::passed : Status::failed;
    const auto sum = [&](const Space& space, std::int64_t first, std::size_t count) {
      return portable::sum_from(space, first, count - missing);
    };
    EXPECT_EQ(test::measure([&](State& state) { measure_reduction(state, sum); }, {{"terms", 100}})
                  .status,
              expected);
    const auto add = [&](const Space& space, const auto& counters, std::size_t updates) {
      portable::add_atomically(space, counters, updates - missing);
    };
    EXPECT_EQ(
        test::measure([&](State& state) { measure_atomics<float>(state, add); }, {{"counters", 4}})
            .status,
        expected);
  }
}

}  // namespace
}  // namespace portolan::bench
