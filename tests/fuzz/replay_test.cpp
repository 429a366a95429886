// A short, seeded walk from each fuzz target's seeds, with any compiler.

#include <gtest/gtest.h>

#include <portolan/tests/fuzz/target.hpp>

namespace portolan::fuzz {
namespace {

/// A change that the reader takes is kept for the next few, so that changes add up.
void walk(const Target& target, int changes) {
  std::mt19937 random{1};
  const auto seeds = target.seeds();
  for (const std::string& seed : seeds) ASSERT_TRUE(target.check(seed)) << seed;
  int taken = 0;
  std::string kept;
  for (int change = 0; change < changes; ++change) {
    if (change % 8 == 0) kept = seeds[random() % seeds.size()];
    std::string text = kept;
    mutate(text, random);
    bool took = false;
    ASSERT_NO_THROW(took = target.check(text)) << text;
    if (!took) continue;
    kept = text;
    ++taken;
  }
  EXPECT_GT(taken, changes / 50) << "the changes never get past the reader";
  EXPECT_LT(taken, changes) << "the changes never break anything";
}

TEST(Fuzz, Sizes) { walk(sizes, 20'000); }
TEST(Fuzz, Axes) { walk(axes, 2000); }
TEST(Fuzz, Schedules) { walk(schedules, 3000); }
TEST(Fuzz, Matrices) { walk(matrices, 3000); }
TEST(Fuzz, Results) { walk(results, 300); }
TEST(Fuzz, Predictions) { walk(predictions, 40); }

}  // namespace
}  // namespace portolan::fuzz
