#pragma once

#include <functional>
#include <vector>

#include <portolan/bench/harness/state.hpp>
#include <portolan/portable/stream.hpp>

namespace portolan::bench {

/// A STREAM kernel, and what it has to compute, stated apart from it.
template <class T>
struct StreamCase {
  enum class Output {
    array,  ///< a = b_weight b + c_weight c
    total,  ///< the sum of b, times c if that has a weight
  };

  const char* name;
  const char* formula;
  std::function<void(const portable::Space&, const portable::StreamOperands<T>&,
                     const portable::StreamOptions&)>
      kernel;
  Output output;
  int b_weight;
  int c_weight;
};

/// For float and double.
template <class T>
std::vector<StreamCase<T>> stream_cases();

template <class T>
void measure_stream(State& state, const StreamCase<T>& stream);

}  // namespace portolan::bench
