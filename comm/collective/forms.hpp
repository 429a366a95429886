#pragma once
// The three forms of a collective on Views. `rest` are the last arguments of call_of().

#include <cstring>
#include <memory>
#include <utility>

#include <portolan/comm/collective/plan.hpp>
#include <portolan/comm/collective/views.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::comm::collective {

/// On one rank every collective is a copy. This does the plainest, where any further step would
/// take longer than they do, and says whether it has.
template <class In, class Out>
bool copy_if_alone(const Communicator& world, const CollectiveOptions& options, const In& in,
                   const Out& out, Root root = Root{0}, Reduction /*unused*/ = {}) {
  if constexpr (portable::arch::on_device<typename Out::memory_space> ||
                int{In::traits::rank} != int{Out::traits::rank}) {
    return false;
  } else {
    if (world.size() > 1 || root.rank != 0 || options != CollectiveOptions{}) return false;
    if constexpr (In::traits::rank > 0) {
      for (int d = 0; d < int{In::traits::rank}; ++d) {
        if (in.extent(d) != out.extent(d) || in.stride(d) != out.stride(d)) return false;
      }
    }
    const std::size_t bytes = in.size() * sizeof(typename Out::value_type);
    if (in.data() == nullptr || out.data() == nullptr) return false;
    if (in.data() == out.data()) return true;
    if (in.span() != in.size() || bytes >= portable::least_parallel_bytes) return false;
    std::memmove(static_cast<void*>(out.data()), in.data(), bytes);
    return true;
  }
}

/// Keeps two Views alive.
template <class In, class Out>
std::shared_ptr<const void> hold(const In& in, const Out& out) {
  return std::make_shared<std::pair<In, Out>>(in, out);
}

template <class In, class Out, class... Rest>
void run_on(const Communicator& world, const CollectiveOptions& options, Collective collective,
            const In& in, const Out& out, Rest... rest) {
  if (copy_if_alone(world, options, in, out, rest...)) return;
  run(world, call_of(collective, in, out, rest...), options);
}

template <class In, class Out, class... Rest>
CollectiveRequest start_on(const Communicator& world, const CollectiveOptions& options,
                           Collective collective, const In& in, const Out& out, Rest... rest) {
  if (copy_if_alone(world, options, in, out, rest...)) return {};
  return start(world, call_of(collective, in, out, rest...), options, hold(in, out));
}

template <class In, class Out, class... Rest>
CollectivePlan plan_on(const Communicator& world, const CollectiveOptions& options,
                       Collective collective, const In& in, const Out& out, Rest... rest) {
  return {world, call_of(collective, in, out, rest...), options, hold(in, out)};
}

}  // namespace portolan::comm::collective
