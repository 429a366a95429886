#pragma once

#include <string>

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/box.hpp>

namespace portolan::portable {

/// Queues `body(i, ...)`, with N indices, for every cell of `box` on `space`. Does not fence.
template <class ExecutionSpace, std::size_t N, class Body>
void for_each_cell(const std::string& label, const ExecutionSpace& space, const Box<N>& box,
                   const Body& body) {
  if (box.empty()) return;
  if constexpr (N == 1) {
    using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
    Kokkos::parallel_for(label, Policy(space, box.begin[0], box.end[0]), body);
  } else {
    using Policy = Kokkos::MDRangePolicy<ExecutionSpace, Kokkos::Rank<N>>;
    typename Policy::point_type begin;
    typename Policy::point_type end;
    for (std::size_t d = 0; d < N; ++d) {
      begin[d] = box.begin[d];
      end[d] = box.end[d];
    }
    Kokkos::parallel_for(label, Policy(space, begin, end), body);
  }
}

}  // namespace portolan::portable
