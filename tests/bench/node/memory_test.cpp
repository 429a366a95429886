// The memory benchmarks pass with their kernels, and fail with sabotaged ones.

#include <portolan/bench/memory/memory.hpp>

#include <set>

#include <gmock/gmock.h>

#include <portolan/bench/memory/latency.hpp>
#include <portolan/bench/memory/stream.hpp>
#include <portolan/bench/memory/transfer.hpp>
#include <portolan/portable/arch/queue_copy.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

using portable::Link;
using portable::Space;
using Operands = portable::StreamOperands<double>;

TEST(Memory, PassesAtAwkwardSizes) {
  Registry registry;
  add_stream(registry);
  // On a GPU the last size is past L2, where the sweep changes its plan.
  const std::string sizes = portable::arch::on_gpu ? ",400M,100000123" : "";
  const auto results = test::measure_quickly(
      registry, "*",
      {"bytes=1,1000,65600,300007" + sizes, "type=float,double", "stores=cached,streaming"});
  EXPECT_GE(results.size(), 80);
  for (const Result& result : results) {
    EXPECT_EQ(result.status, Status::passed)
        << label(result.benchmark, result.params) << result.reason;
  }
}

Result run(const StreamCase<double>& stream) {
  return test::measure([&](State& state) { measure_stream(state, stream); },
                       {{"bytes", 40'000}, {"stores", "auto"}});
}

TEST(Stream, CountsEachArrayOnce) {
  const std::vector<double> arrays{2, 2, 3, 3, 2, 1};
  const auto cases = stream_cases<double>();
  ASSERT_EQ(cases.size(), arrays.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Result result = run(cases[i]);
    const double bytes =
        result.metric("bandwidth").value_or(0) * 1e9 * result.seconds.value_or(Timing{}).median;
    EXPECT_NEAR(bytes, arrays[i] * 40'000, 1e-3) << cases[i].name;
  }
}

TEST(Stream, AKernelThatMissesTheLastLineFails) {
  for (auto stream : stream_cases<double>()) {
    stream.kernel = [real = stream.kernel](const Space& space, Operands operands,
                                           const auto& options) {
      const std::size_t size = operands.b.size() - 8;
      for (auto* array : {&operands.a, &operands.b, &operands.c}) *array = array->first(size);
      real(space, operands, options);
    };
    EXPECT_EQ(run(stream).status, Status::failed) << stream.name;
  }
}

TEST(Stream, AnyOtherKernelFails) {
  const auto cases = stream_cases<double>();
  for (std::size_t wanted = 0; wanted < cases.size(); ++wanted) {
    auto stream = cases[wanted];
    stream.kernel = cases[wanted ^ 1].kernel;  // its neighbour, which reads what it reads or less
    if (cases[wanted ^ 1].c_weight != 0 && stream.c_weight == 0) continue;
    EXPECT_EQ(run(stream).status, Status::failed) << stream.name;
  }
}

TEST(Stream, ASumThatSkipsAPassFails) {
  auto stream = stream_cases<double>().back();
  stream.kernel = [real = stream.kernel](const Space& space, const Operands& operands,
                                         auto options) {
    --options.passes;
    real(space, operands, options);
  };
  EXPECT_EQ(run(stream).status, Status::failed);
}

/// The lines that a ring visits from line 0, on a copy of it.
std::vector<std::size_t> lap_of(const portable::Ring& ring) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, ring.memory().view());
  std::vector<std::size_t> lines{0};
  while (lines.size() < ring.shape().lines) {
    const auto& link = reinterpret_cast<const Link&>(host(lines.back() * 64));
    lines.push_back((reinterpret_cast<const char*>(link.next) - ring.memory().data()) / 64);
  }
  return lines;
}

TEST(Ring, VisitsEveryLineOnce) {
  for (const std::size_t lines : {1, 2, 12, 97, 1000, 4096}) {
    for (const std::size_t stride : {0, 1, 5, 8, 5000}) {
      const portable::Ring ring{Space{}, {.lines = lines, .stride = stride}};
      const auto lap = lap_of(ring);
      EXPECT_EQ(std::set(lap.begin(), lap.end()).size(), lines) << lines << " by " << stride;
      EXPECT_EQ(count_broken_links(ring), 0);
    }
  }
}

TEST(Ring, KeepsItsStrideOrHasNoneThatAPrefetcherCouldLearn) {
  const auto distinct_strides = [](std::size_t stride) {
    const auto lap = lap_of({Space{}, {.lines = 4096, .stride = stride}});
    std::set<std::size_t> strides;
    for (std::size_t i = 1; i < lap.size(); ++i) strides.insert((lap[i] - lap[i - 1]) % 4096);
    return strides;
  };
  EXPECT_THAT(distinct_strides(5), testing::ElementsAre(5));
  EXPECT_GT(distinct_strides(0).size(), 2400);  // 4096 random draws give about 2589
}

TEST(Ring, AShortCutIsFound) {
  const portable::Ring ring{Space{}, {.lines = 100}};
  const Link loop{reinterpret_cast<const Link*>(ring.memory().data()), 0};
  portable::arch::queue_copy(Space{}, ring.memory().data(), &loop, sizeof(const void*));
  EXPECT_EQ(count_broken_links(ring), 1);
}

TEST(Latency, AChaseThatStopsShortFails) {
  for (const std::size_t missing : {std::size_t{0}, portable::chase_block}) {
    const auto kernel = [&](const portable::Ring& ring, portable::Chase chase) {
      chase.steps -= missing;
      return ring.chase(Space{}, chase);
    };
    const Result result = test::measure([&](State& state) { measure_latency(state, kernel); },
                                        {{"bytes", 65536}, {"stride", 0}, {"pages", "huge"}});
    EXPECT_EQ(result.status, missing == 0 ? Status::passed : Status::failed);
  }
}

TEST(Latency, AChaseThatDoesNothingFailsWhateverTheRingsSize) {
  for (const int bytes : {512, 1024, 65536, 1 << 20}) {
    const auto idle = [](const portable::Ring& ring, portable::Chase chase) {
      chase.steps = 0;
      return ring.chase(Space{}, chase);
    };
    const Result result = test::measure([&](State& state) { measure_latency(state, idle); },
                                        {{"bytes", bytes}, {"stride", 0}, {"pages", "huge"}});
    EXPECT_EQ(result.status, Status::failed) << bytes;
  }
}

TEST(Transfer, ACopyThatMissesAByteFails) {
  for (const char* direction : {"to_device", "to_host"}) {
    for (const char* memory : {"pinned", "pageable"}) {
      for (const std::size_t missing : {0, 1}) {
        const auto copy = [&](void* to, const void* from, std::size_t bytes) {
          portable::arch::queue_copy(Space{}, to, from, bytes - missing);
        };
        const Result result =
            test::measure([&](State& state) { measure_transfer(state, copy); },
                          {{"bytes", 1000}, {"direction", direction}, {"memory", memory}});
        EXPECT_EQ(result.status, missing == 0 ? Status::passed : Status::failed) << direction;
      }
    }
  }
}

}  // namespace
}  // namespace portolan::bench
