#include <portolan/bench/collective/collective.hpp>

#include <gmock/gmock.h>

#include <portolan/bench/collective/nccl_table.hpp>
#include <portolan/bench/collective/workload.hpp>
#include <portolan/tests/support/measure.hpp>

namespace portolan::bench {
namespace {

using comm::Collective;

void expect_all_pass(Collective collective, const std::vector<std::string>& axes) {
  Registry registry;
  add_collective(registry);
  const auto results =
      test::measure_quickly(registry, "collective/" + std::string{name_of(collective)}, axes);
  EXPECT_FALSE(results.empty());
  for (const Result& result : results) {
    EXPECT_EQ(result.status, Status::passed)
        << label(result.benchmark, result.params) << ": " << result.reason;
  }
}

TEST(CollectiveBenchmarks, PassWithTheLibraryAndWithMpi) {
  for (const Collective collective : comm::all_collectives) {
    expect_all_pass(collective, {"bytes=10000", "in_place=false,true"});
    expect_all_pass(collective, {"bytes=99", "type=int8", "stride=3", "call=request,varying,plan"});
  }
  expect_all_pass(Collective::reduce, {"bytes=9000", "type=uint8,float", "op=prod,min", "root=2"});
}

TEST(CollectiveBenchmarks, CountStaleOutputAsWrong) {
  const auto world = make_communicator(MPI_COMM_WORLD);
  for (const Collective collective : comm::all_collectives) {
    CollectiveWorkload workload{
        *world,
        {.collective = collective, .count = 100, .arithmetic = {portable::Number::float32}}};
    workload.refresh();
    workload.run();
    EXPECT_EQ(workload.count_wrong(), 0);
    workload.refresh();
    if (has_output(collective, comm::rank_of(MPI_COMM_WORLD), 0)) {
      EXPECT_GE(workload.count_wrong(), 100);
    }
  }
}

TEST(NcclTable, HasTheBusFactorsOfNcclTests) {
  std::vector<double> factors;
  factors.reserve(comm::all_collectives.size());
  for (const Collective collective : comm::all_collectives) {
    factors.push_back(CollectiveCase{.collective = collective}.bus_factor(4));
  }
  EXPECT_THAT(factors, testing::ElementsAre(1, 1, 1.5, 0.75, 0.75, 0.75));
}

TEST(NcclTable, KeepsWideColumnsApartAndReportsWrongValues) {
  NcclTable table{4};
  const CollectiveCase what{.collective = Collective::allgather,
                            .count = 1'000'000'000'000,
                            .arithmetic = {portable::Number::float64}};
  EXPECT_EQ(table.add(what, {{{1000, 123456789}, {1e-3, std::nullopt}}}),
            "32000000000000  1000000000000    double    none      -1  1000000000   32.00   24.00  "
            "123456789   1000.0  32000000.00  24000000.00     N/A\n");
  EXPECT_THAT(table.footer(), testing::StartsWith("# Out of bounds values : 123456789 FAILED\n"
                                                  "# Avg bus bandwidth    : 1.2e+07\n"));
}

}  // namespace
}  // namespace portolan::bench
