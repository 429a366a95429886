#pragma once

#include <functional>

#include <portolan/bench/harness/state.hpp>
#include <portolan/portable/dependent_chain.hpp>

namespace portolan::bench {

template <class T>
using ChainKernel = std::function<typename portable::DependentChain<T>::Outcome(
    const portable::DependentChain<T>&)>;

/// For float and double.
template <class T>
void measure_instruction_latency(State& state, const ChainKernel<T>& kernel);

}  // namespace portolan::bench
