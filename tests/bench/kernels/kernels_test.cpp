#include <portolan/bench/kernels/kernels.hpp>

#include <dlfcn.h>
#include <gmock/gmock.h>

#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/portable/arch/runtime.hpp>
#include <portolan/tests/support/measure.hpp>

namespace {

/// Whether the stand-ins below spoil what the real BLAS gives.
bool blas_is_faulty = false;

template <class Result, class... Arguments>
Result real_blas(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

using In = const void*;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void daxpy_(In n, In a, In x, In x_step, double* y, In y_step) {
  real_blas<void>("daxpy_", n, a, x, x_step, y, y_step);
  if (blas_is_faulty) y[5] += 1;
}
double ddot_(In n, In x, In x_step, In y, In y_step) {
  return real_blas<double>("ddot_", n, x, x_step, y, y_step) + (blas_is_faulty ? 1 : 0);
}
void dgemv_(In op, In m, In n, In alpha, In a, In lda, In x, In x_step, In beta, double* y,
            In y_step) {
  real_blas<void>("dgemv_", op, m, n, alpha, a, lda, x, x_step, beta, y, y_step);
  if (blas_is_faulty) y[5] += 1;
}
void dgemm_(In op_a, In op_b, In m, In n, In k, In alpha, In a, In lda, In b, In ldb, In beta,
            double* c, In ldc) {
  real_blas<void>("dgemm_", op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  if (blas_is_faulty) c[50] += 1;
}
}
// NOLINTEND(readability-identifier-naming)

namespace portolan::bench {
namespace {

using testing::HasSubstr;

std::vector<Result> run(const std::string& pattern, const std::vector<std::string>& axes) {
  Registry registry;
  add_kernels(registry);
  return test::measure_quickly(registry, pattern, axes);
}

std::string about(const Result& result) {
  return label(result.benchmark, result.params) + ": " + result.reason;
}

double counted(const Result& result, const char* metric) {
  return 1e9 * result.metric(metric).value_or(0) * result.seconds.value_or(Timing{}).median;
}

#ifdef PORTOLAN_HAS_KOKKOS_KERNELS
bool lacks_blas(const Result& result) { return result.reason.ends_with("without a vendor BLAS"); }

TEST(KokkosKernels, EveryKernelPassesAndSaysWhoseCodeRan) {
  auto results =
      run("kernels/[agds][xoep]*", {"type=double,float", "method=vendor,native", "bytes=8008",
                                    "n=37", "matrix=7-point,27-point,power-law", "rows=300"});
  EXPECT_EQ(results.size(), 4 * 4 + 6);
  for (const Result& result : results) {
    if (lacks_blas(result)) continue;
    ASSERT_EQ(result.status, Status::passed) << about(result);
    const bool native = field<std::string>(result.params, "method") != "vendor";
    EXPECT_EQ(field<std::string>(result.details, "library") == "Kokkos Kernels", native)
        << about(result);
    if (result.ranks > 1) continue;  // the tests' ranks each count their own work
    EXPECT_NEAR(result.metric("share").value_or(0) * result.metric("attainable").value_or(0) / 100,
                result.metric("rate").value_or(-1), 1e-6)
        << about(result);
  }
}

TEST(KokkosKernels, CountsEachOperandOnce) {
  const Result gemm = run("kernels/gemm", {"n=10", "method=native"}).front();
  EXPECT_NEAR(counted(gemm, "rate"), 2000, 1e-6);
  EXPECT_NEAR(counted(gemm, "bandwidth"), 2400, 1e-6);
  if (gemm.ranks > 1) return;
  const Result spmv = run("kernels/spmv", {"rows=8"}).front();  // 8 rows of 4 entries
  EXPECT_NEAR(counted(spmv, "rate"), 64, 1e-6);
  EXPECT_NEAR(counted(spmv, "bandwidth"), 32 * 12 + 8 * (4 + 8 + 8), 1e-6);
}

TEST(KokkosKernels, OneWrongValueFromTheVendorFailsJustTheResultsThatUseIt) {
  if (portable::arch::needs_gpu()) GTEST_SKIP() << "the stand-ins are for a CPU's BLAS";
  blas_is_faulty = true;
  auto results = run("kernels/[agd][xoe]*", {"method=vendor,native", "bytes=8008", "n=37"});
  results.push_back(run("kernels/gemm", {"method=direct", "n=37"}).front());
  blas_is_faulty = false;
  for (const Result& result : results) {
    if (lacks_blas(result)) continue;
    const bool native = field<std::string>(result.params, "method") == "native";
    EXPECT_EQ(result.status, native ? Status::passed : Status::failed) << about(result);
  }
}
#else
TEST(KokkosKernels, SkipsWithTheReasonInABuildWithoutIt) {
  const Result result = run("kernels/gemm", {}).front();
  EXPECT_EQ(result.status, Status::skipped);
  EXPECT_THAT(result.reason, HasSubstr("no Kokkos Kernels"));
}
#endif

TEST(Cg, BothMethodsSolveTheSameSystemAndAccountForTheirTime) {
  const auto results = run("kernels/cg", {"digits=6"});
  ASSERT_EQ(results.size(), 2);
  for (const Result& result : results) {
    ASSERT_EQ(result.status, Status::passed) << about(result);
    EXPECT_LT(field<double>(result.details, "residual").value_or(1), 2e-6);
    EXPECT_NEAR(result.metric("iterations").value_or(0),
                results.front().metric("iterations").value_or(9), 1);
    EXPECT_DOUBLE_EQ(
        result.metric("communication_time").value_or(-1),
        result.metric("halo_time").value_or(0) + result.metric("allreduce_time").value_or(0));
  }
}

TEST(Cg, FailsIfGhostsDoNotArrive) {
  const Result result =
      test::measure([](State& state) { kernels::cg(state, halo::Sabotage::skip_exchange); },
                    {{"cells", "4x4x4"}, {"digits", std::int64_t{4}}, {"method", "auto"}});
  EXPECT_EQ(result.status, result.ranks > 1 ? Status::failed : Status::passed);
}

TEST(Tiles, PassWithShortLastTilesAndIdleTeams) {
  for (const Result& result : run("kernels/tiles", {"bytes=512,777K", "inputs=1,3", "steps=0,5",
                                                    "buffers=1,2", "tile=512,1536"})) {
    EXPECT_EQ(result.status, Status::passed) << about(result);
    EXPECT_GT(counted(result, "bandwidth"), 1000);
  }
}

TEST(Tiles, SkipWhatScratchCannotHold) {
  EXPECT_THAT(run("kernels/tiles", {"tile=1G"}).front().reason, HasSubstr("bytes of scratch"));
  EXPECT_THAT(run("kernels/tiles", {"tile=1000"}).front().reason, HasSubstr("multiple of 512"));
}

}  // namespace
}  // namespace portolan::bench
