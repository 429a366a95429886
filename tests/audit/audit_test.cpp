// The hot loops hold the work that the benchmarks count. docs/audit.md gives the method.

#include <algorithm>
#include <string>

#include <gtest/gtest.h>

#include "asm_files.hpp"
#include "listing.hpp"

namespace portolan::test {
namespace {

#if defined(__AVX512F__)
constexpr std::string_view widest = "%zmm";
#elif defined(__FMA__)
constexpr std::string_view widest = "%ymm";
#else
constexpr std::string_view widest;
#endif

constexpr bool gpu = std::string_view{PORTOLAN_ASM_SUFFIX} == ".ptx";

class Audit : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu && widest.empty()) GTEST_SKIP() << "the audit reads PTX, and x86-64 with FMA";
  }
};

Listing listing(const std::string& stem) {
  return {PORTOLAN_ASM_DIR "/" + stem + PORTOLAN_ASM_SUFFIX, std::string{widest}};
}

/// What a kernel does for each pack.
struct PerPack {
  int loads = 0;
  int stores = 0;
  int multiplies = 0;
};

/// Whether a loop does that for a whole number of packs, however far it is unrolled.
bool moves(const std::vector<Loop>& loops, PerPack each) {
  return std::ranges::any_of(loops, [&](const Loop& loop) {
    const int packs = each.stores > 0 ? loop.stores / each.stores : loop.loads / each.loads;
    return packs > 0 && !loop.inner_loop_stores && loop.loads >= packs * each.loads &&
           loop.multiplies >= packs * each.multiplies;
  });
}

/// Whether a loop that leaves memory alone runs that many independent chains for each of its packs.
bool runs_chains(const std::vector<Loop>& loops, int chains) {
  return std::ranges::any_of(loops, [&](const Loop& loop) {
    return loop.innermost && loop.loads + loop.stores == 0 && loop.chains > 0 &&
           loop.chains % chains == 0 && loop.multiplies % loop.chains == 0;
  });
}

TEST_F(Audit, StreamKernelsMoveWholePacks) {
  const Listing stream = listing("stream");
  const std::vector<std::pair<std::string, PerPack>> kernels{
      {"copy", {1, 1}},     {"scale", {1, 1}},  {"add", {2, 1}},
      {"triad", {2, 1, 1}}, {"dot", {2, 0, 1}}, {"read", {1}}};
  for (const std::string type : {"float", "double"}) {
    for (const auto& [kernel, each] : kernels) {
      const std::string name =
          std::string{"Stream<"}.append(type).append(">::").append(kernel) + '(';
      if (each.stores == 0 || gpu) {
        EXPECT_TRUE(moves(stream.loops({name}), each)) << name;
      } else {
        EXPECT_TRUE(moves(stream.loops({name, "Stores)0"}), each)) << name;
        EXPECT_TRUE(moves(stream.loops({name, "Stores)1"}), each)) << name << " streaming";
      }
    }
  }
}

TEST_F(Audit, BytesAndFlopsKeepsEveryChainAndLoad) {
  const Listing kernels = listing("bytes_and_flops");
  for (const std::string type : {"float", "double", "unsigned int", "unsigned long"}) {
    for (int chains = 1; chains <= 8; ++chains) {
      const std::string name = "::Kernel<" + type + ", " + std::to_string(chains) + '>';
      const auto loops = kernels.loops({name});
      EXPECT_TRUE(runs_chains(loops, chains)) << name;
      EXPECT_TRUE(moves(loops, {.loads = 2, .stores = 1})) << name;
    }
  }
}

TEST_F(Audit, TilesComputeOnWholePacks) {
  const auto loops = listing("tiles").loops({"TileKernel"});
  EXPECT_TRUE(runs_chains(loops, gpu ? 2 : 8));
  EXPECT_TRUE(moves(loops, {.loads = 1, .stores = 1}));
}

TEST_F(Audit, TheSameChecksFailOnFoldableKernels) {
  const Listing kernels = listing("foldable");
  const auto with_flaw = [&](int flaw) { return kernels.loops({"Flaw)" + std::to_string(flaw)}); };
  const PerPack each{.loads = 2, .stores = 1};
  EXPECT_TRUE(runs_chains(with_flaw(0), 3)) << "the honest twin";
  EXPECT_TRUE(moves(with_flaw(0), each)) << "the honest twin";
  if (!gpu) {  // nvcc keeps them all
    EXPECT_FALSE(runs_chains(with_flaw(1), 3)) << "equal chains become one";
  }
  EXPECT_FALSE(runs_chains(with_flaw(2), 3)) << "(x * 0) * b becomes 0";
  EXPECT_FALSE(moves(with_flaw(3), each)) << "one load serves the whole loop";
  EXPECT_FALSE(moves(with_flaw(4), each)) << "loads are narrower than a pack";
}

}  // namespace
}  // namespace portolan::test
