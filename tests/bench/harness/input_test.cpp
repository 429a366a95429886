// From what users type to the points that are measured.

#include <gmock/gmock.h>

#include <portolan/bench/harness/plan.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto refuses_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(HasSubstr(words));
}

TEST(Sizes, TakeBinarySuffixesInAnySpelling) {
  for (const char* text : {"4096", "4K", "4k", "4KB", "4KiB", "4kib", "4096B", "0.00390625M"}) {
    EXPECT_EQ(parse_size(text), 4096) << text;
  }
  EXPECT_EQ(parse_size("1.5G"), 3 << 29);
  EXPECT_EQ(parse_size("9223372036854775807"), INT64_MAX);
}

TEST(Sizes, NameWhatIsWrong) {
  EXPECT_THAT([] { parse_size("-8"); }, refuses_with("negative"));
  EXPECT_THAT([] { parse_size("9223372036854775808"); }, refuses_with("beyond"));
  EXPECT_THAT([] { parse_size("8388608T"); }, refuses_with("beyond"));
  EXPECT_THAT([] { parse_size("1.5"); }, refuses_with("whole"));
  for (const char* text : {"", "K", "1e3", "4X", "4 K", "1.2.3", "nan", "0x10"}) {
    EXPECT_THAT([&] { parse_size(text); }, refuses_with("not a number")) << text;
  }
}

TEST(Sizes, RangesDouble) {
  EXPECT_THAT(parse_size_range("3:25"), ElementsAre(3, 6, 12, 24));
  EXPECT_THAT(parse_size_range("0:4"), ElementsAre(0, 1, 2, 4));
  EXPECT_EQ(parse_size_range("1:9223372036854775807").size(), 63);
  EXPECT_THAT([] { parse_size_range("8:4"); }, refuses_with("ends before"));
  EXPECT_THAT([] { parse_size_range("1:2:4"); }, refuses_with("not a range"));
}

Registry example() {
  const Axis bytes{.name = "bytes", .values = "8:32", .quick = "16", .min = 1, .max = 1 << 20};
  const Axis type{.name = "type", .kind = Axis::Kind::choice, .choices = {"double", "float"}};
  const Axis cells{.name = "cells", .kind = Axis::Kind::extents, .values = "4x4", .max = 1000};
  Registry registry;
  registry.add({.name = "memory/triad", .axes = {bytes, type}});
  registry.add({.name = "memory/copy", .axes = {bytes}});
  registry.add(
      {.name = "halo/exchange", .axes = {cells, {.name = "wrap", .kind = Axis::Kind::flag}}});
  return registry;
}

std::vector<std::string> plan(const std::string& pattern, const std::vector<std::string>& axes,
                              Depth depth = Depth::full) {
  const Registry registry = example();
  std::vector<std::string> labels;
  for (const Point& point : expand(select(registry.match({pattern}), axes), {}, depth)) {
    labels.push_back(label(point.benchmark->name, point.params));
  }
  return labels;
}

TEST(Plan, TakesEveryCombinationOnceWithTheLastAxisFastest) {
  EXPECT_THAT(plan("*/triad", {"bytes=1K,8,1024"}),
              ElementsAre("memory/triad bytes=1K type=double", "memory/triad bytes=1K type=float",
                          "memory/triad bytes=8 type=double", "memory/triad bytes=8 type=float"));
}

TEST(Plan, QuickShortensOnlyTheAxesThatTheUserLeftAlone) {
  EXPECT_THAT(plan("memory", {"type=float,double"}, Depth::quick),
              ElementsAre("memory/triad bytes=16 type=float", "memory/triad bytes=16 type=double",
                          "memory/copy bytes=16"));
}

TEST(Plan, ReadsFlagsAndExtents) {
  EXPECT_THAT(plan("halo/*", {"wrap=yes", "cells=02x3"}),
              ElementsAre("halo/exchange cells=2x3 wrap=true"));
}

TEST(Plan, SuggestsWhatWasMeant) {
  EXPECT_THAT([] { plan("memory/traid", {}); }, refuses_with("did you mean 'memory/triad'"));
  EXPECT_THAT([] { plan("triad", {}); }, refuses_with("did you mean 'memory/triad'"));
  EXPECT_THAT([] { plan("zebra", {}); }, refuses_with("portolan list"));
  EXPECT_THAT([] { plan("*", {"byts=8"}); }, refuses_with("did you mean 'bytes'"));
  EXPECT_THAT([] { plan("*", {"type=flaot"}); }, refuses_with("did you mean 'float'"));
}

TEST(Plan, RefusesValuesPastTheirLimits) {
  EXPECT_THAT([] { plan("*", {"bytes=0"}); }, refuses_with("axis bytes: 0 is outside 1 to 1M"));
  EXPECT_THAT([] { plan("*", {"bytes=8,"}); }, refuses_with("empty"));
  EXPECT_THAT([] { plan("*", {"bytes"}); }, refuses_with("AXIS=V1,V2"));
  EXPECT_THAT([] { plan("*", {"cells=11x10x10"}); }, refuses_with("more than 1000 cells"));
  EXPECT_THAT([] { plan("*", {"cells=4294967296x4294967296"}); }, refuses_with("more than"));
}

TEST(Plan, RefusesTooManyPointsBeforeMakingThem) {
  Benchmark wide{.name = "a/b"};
  for (const char* name : {"p", "q", "r", "s", "t", "u"})
    wide.axes.push_back({.name = name, .values = "1:1T"});
  EXPECT_THAT([&] { expand({{&wide, {}}}, {}, Depth::full); }, refuses_with("more than 1000000"));
}

}  // namespace
}  // namespace portolan::bench
