#include <portolan/bench/runtime/overheads.hpp>

#include <algorithm>
#include <bit>

#include <portolan/bench/harness/element_type.hpp>
#include <portolan/bench/runtime/runtime.hpp>

namespace portolan::bench {
namespace {

using portable::Array;
using portable::Space;

template <class T>
std::size_t count_other_than(const Array<T>& counters, T expected) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, counters.view());
  return host.size() - std::count(host.data(), host.data() + host.size(), expected);
}

}  // namespace

void measure_launch(State& state, const IncrementKernel& kernel, Fence fence) {
  const Space space;
  const Array<std::int64_t> counter{"counter", 1};
  Kokkos::deep_copy(counter.view(), 0);
  std::int64_t launches = 0;
  state.takes_steps(1);
  state.measure([&] {
    kernel(space, counter);
    if (fence == Fence::after_each) portable::arch::fence(space, "portolan::runtime/fence");
    ++launches;
  });
  state.verify(count_other_than(counter, launches));
}

void measure_reduction(State& state, const SumKernel& kernel) {
  const Space space;
  const auto terms = state.get<std::int64_t>("terms");
  std::int64_t first = 0;
  std::size_t wrong = 0;
  state.takes_steps(1);
  state.measure([&] {
    first = first % 1000 + 1;
    wrong += kernel(space, first, terms) == first * terms + terms * (terms - 1) / 2 ? 0 : 1;
  });
  state.verify(wrong);
}

template <class T>
void measure_atomics(State& state, const AtomicKernel<T>& kernel) {
  const auto count = state.get<std::size_t>("counters");
  state.skip_if(!std::has_single_bit(count), "the counters must number a power of two");
  state.needs({.device = static_cast<double>(count * sizeof(T)),
               .host = portable::arch::on_gpu ? static_cast<double>(count * sizeof(T)) : 0});
  // Enough updates to dwarf the launch, yet few enough for each counter that a float stays exact.
  const std::size_t least = portable::arch::on_gpu ? 1 << 20 : 1 << 16;
  const std::size_t updates =
      std::max(count, least * std::min<std::size_t>(count, portable::arch::on_gpu ? 256 : 4));
  const std::size_t each = updates / count;
  const Space space;
  const Array<T> counters{"counters", count};
  state.does(static_cast<double>(updates), Operations::integer);
  state.measure_rounds([&](Stopwatch& watch) {
    Kokkos::deep_copy(counters.view(), 0);
    watch.start();
    kernel(space, counters, updates);
    portable::arch::fence(space, "portolan::runtime/atomics");
    watch.stop();
    state.verify(count_other_than(counters, static_cast<T>(each)));
  });
}

template void measure_atomics<float>(State&, const AtomicKernel<float>&);
template void measure_atomics<double>(State&, const AtomicKernel<double>&);
template void measure_atomics<std::uint32_t>(State&, const AtomicKernel<std::uint32_t>&);
template void measure_atomics<std::uint64_t>(State&, const AtomicKernel<std::uint64_t>&);

void add_runtime(Registry& registry) {
  registry.add({.name = "runtime/launch",
                .summary = "one of many kernel launches in a row",
                .run = [](State& s) { measure_launch(s, portable::increment, Fence::at_the_end); },
                .scope = Scope::one_rank,
                .survey = {Sweep{}}});
  registry.add({.name = "runtime/fence",
                .summary = "a launch and the fence that waits for it",
                .run = [](State& s) { measure_launch(s, portable::increment, Fence::after_each); },
                .scope = Scope::one_rank,
                .survey = {Sweep{}}});
  registry.add(
      {.name = "runtime/reduce",
       .summary = "a small reduction whose result the host waits for",
       .axes = {{.name = "terms", .help = "how many", .values = "1024", .min = 1, .max = 1 << 30}},
       .run = [](State& state) { measure_reduction(state, portable::sum_from); },
       .scope = Scope::one_rank,
       .survey = {Sweep{}}});
  const auto atomics = [](State& state) {
    with_any_type(state.get<std::string>("type"), [&](auto zero) {
      measure_atomics<decltype(zero)>(state, portable::add_atomically<decltype(zero)>);
    });
  };
  registry.add({.name = "runtime/atomics",
                .summary = "atomic additions by all threads, on few or many counters",
                .axes = {any_type_axis(),
                         {.name = "counters",
                          .help = "how many, a power of two",
                          .values = "1,1K,1M",
                          .min = 1,
                          .max = std::int64_t{1} << 32}},
                .run = atomics,
                .scope = Scope::one_rank,
                .survey = {{.axes = {"type=double,int32", "counters=1,256K"}}}});
}

}  // namespace portolan::bench
