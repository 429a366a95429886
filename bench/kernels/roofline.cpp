#include <portolan/bench/kernels/roofline.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <tuple>

#include <portolan/bench/compute/compute.hpp>
#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/memory/memory.hpp>
#include <portolan/bench/results/caches.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench::kernels {
namespace {

/// A figure of a node benchmark, or 0 if it did not pass.
double roof(State& state, const std::string& name, const Fields& params, const char* metric) {
  static const Registry registry = [] {
    Registry node;
    add_memory(node);
    add_compute(node);
    return node;
  }();
  static std::map<std::tuple<std::string, Fields, int>, double> known;
  const auto [entry, is_new] = known.try_emplace({name, params, state.ranks()});
  if (is_new) {
    State nested{
        {.benchmark = name, .params = params}, state.machine(), state.crew(), state.budget()};
    entry->second = nested.run(registry.match({name}).front()->run).metric(metric).value_or(0);
  }
  return entry->second;
}

/// A smaller working set is never slower, so rounding down keeps the roof a roof.
double bandwidth_roof(State& state, double footprint) {
  const Machine& machine = state.machine();
  const auto whole =
      static_cast<std::uint64_t>(std::max(footprint, 4096.0 * machine.device().cores));
  const bool in_memory = footprint >= 2 * static_cast<double>(cache_bytes(machine));
  const auto rounded = static_cast<std::int64_t>(std::bit_floor(whole));
  const auto stream = [&](const char* name, int arrays) {
    const std::int64_t bytes = in_memory ? memory_array_bytes(machine) : rounded / arrays;
    return roof(state, name, {{"bytes", bytes}, {"type", "double"}, {"stores", "auto"}},
                "bandwidth");
  };
  const double read = stream("memory/read", 1);
  return std::max(read, stream("memory/triad", 3));
}

}  // namespace

void place_on_roofline(State& state, const Work& work) {
  state.moves_bytes(work.bytes);
  state.does(work.flops, Operations::floating_point);
  state.reuses_bytes_within(work.footprint);
  std::array all{work.bytes, work.flops, work.footprint};
  if (state.crew().adds_work) {
    PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, all.data(), 3, MPI_DOUBLE, MPI_SUM, state.comm());
  }
  PORTOLAN_MPI(MPI_Bcast, all.data(), 3, MPI_DOUBLE, 0, state.comm());
  const auto [bytes, flops, footprint] = all;
  if (const auto cache = cache_that_holds(state.machine(), footprint))
    state.detail("cache", *cache);
  state.metric("intensity", flops / bytes, "Flop/B");

  const double peak =
      roof(state, "compute/peak", {{"type", state.get<std::string>("type")}}, "rate");
  const double slope = flops / bytes * bandwidth_roof(state, footprint);
  const double attainable = std::min(peak, slope);
  if (attainable <= 0) return;
  state.detail("bound", slope < peak ? "bandwidth" : "arithmetic");
  state.metric("attainable", attainable, "GFlop/s");
  state.metric("share", 100 * flops / state.seconds() / 1e9 / attainable, "%");
}

}  // namespace portolan::bench::kernels
