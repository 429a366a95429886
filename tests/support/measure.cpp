#include <portolan/tests/support/measure.hpp>

#include <portolan/bench/harness/describe.hpp>
#include <portolan/bench/harness/plan.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::test {
namespace {

const bench::Machine& this_machine() {
  static const bench::Machine machine = [] {
    const bench::Hardware hardware;
    return bench::describe_machine(hardware, hardware.own_cpus());
  }();
  return machine;
}

bench::Result measure_on(MPI_Comm comm, const std::function<void(bench::State&)>& function,
                         bench::Result blank) {
  blank.ranks = comm::size_of(comm);
  const bench::Crew crew{
      .comm = comm, .node_ranks = blank.ranks, .gpu_ranks = blank.ranks, .oversubscribed = true};
  const bench::Budget budget{.seconds = 0, .warm_up_seconds = 0, .batch_seconds = 1e-6};
  return bench::State{std::move(blank), this_machine(), crew, budget}.run(function);
}

}  // namespace

bench::Result measure(const std::function<void(bench::State&)>& function, bench::Fields params) {
  const auto world = comm::OwnedComm::duplicate(MPI_COMM_WORLD);
  return measure_on(world.get(), function, {.params = std::move(params)});
}

std::vector<bench::Result> measure_quickly(const bench::Registry& registry,
                                           const std::string& pattern,
                                           const std::vector<std::string>& axes) {
  const auto selections = bench::select(registry.match({pattern}), axes);
  const int rank = comm::rank_of(MPI_COMM_WORLD);
  std::vector<bench::Result> results;
  for (const bench::Point& point : expand(selections, this_machine(), bench::Depth::quick)) {
    if (comm::size_of(MPI_COMM_WORLD) < point.benchmark->min_ranks) continue;
    const bool works = point.max_ranks == 0 || rank < point.max_ranks;
    if (const auto crew = comm::OwnedComm::split(MPI_COMM_WORLD, works ? 0 : MPI_UNDEFINED)) {
      results.push_back(measure_on(crew.get(), point.benchmark->run,
                                   {.benchmark = point.benchmark->name, .params = point.params}));
    }
  }
  return results;
}

}  // namespace portolan::test
