#pragma once
// What Kokkos itself costs. Each function takes the kernel from portable/counters.hpp.

#include <functional>

#include <portolan/bench/harness/state.hpp>
#include <portolan/portable/counters.hpp>

namespace portolan::bench {

using IncrementKernel =
    std::function<void(const portable::Space&, const portable::Array<std::int64_t>&)>;
using SumKernel = std::function<std::int64_t(const portable::Space&, std::int64_t, std::size_t)>;
template <class T>
using AtomicKernel =
    std::function<void(const portable::Space&, const portable::Array<T>&, std::size_t)>;

enum class Fence { at_the_end, after_each };

void measure_launch(State& state, const IncrementKernel& kernel, Fence fence);
void measure_reduction(State& state, const SumKernel& kernel);
template <class T>
void measure_atomics(State& state, const AtomicKernel<T>& kernel);

}  // namespace portolan::bench
