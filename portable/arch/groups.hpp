#pragma once

#include <cstdint>
#include <string>

#include <portolan/portable/arch/kokkos.hpp>

/// Lets the host-and-device template that follows call host-only code when the host instantiates
/// it.
#ifdef __NVCC__
#define PORTOLAN_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define PORTOLAN_CALLS_EITHER_SIDE
#endif

namespace portolan::portable::arch {
namespace detail {

template <std::uint32_t Size, class Body>
struct Grouped {
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread,
                                              std::int64_t /*always 0*/) const {
    const auto index = static_cast<std::uint64_t>(thread);
    body(static_cast<std::uint32_t>(index / Size), static_cast<std::uint32_t>(index % Size));
  }
};

template <std::uint32_t Size, class Body>
struct Counted {
  Body body;
  std::size_t items;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::uint32_t group, std::uint32_t lane) const {
    if (const std::size_t item = std::size_t{group} * Size + lane; item < items) body(item);
  }
};

}  // namespace detail

/// Queues `body(group, lane)` for `groups` groups of Size lanes. On a GPU a group is a thread
/// block; lanes cannot wait for one another. `body` may take up to 4 KiB.
template <std::uint32_t Size, class Body>
void launch_groups(const std::string& label, const Space& space, std::size_t groups,
                   const Body& body) {
  // Of Kokkos's policies only this one takes a block size, reserves no scratch and allocates
  // nothing at a launch. The hint keeps a large `body` out of constant memory, whose use
  // synchronises.
  using Policy = Kokkos::MDRangePolicy<Space, Kokkos::Rank<2>, Kokkos::IndexType<std::int64_t>,
                                       Kokkos::LaunchBounds<Size, 1>>;
  const Policy threads(space, {0, 0}, {static_cast<std::int64_t>(groups * Size), 1}, {Size, 1});
  namespace experimental = Kokkos::Experimental;
  Kokkos::parallel_for(
      label, experimental::require(threads, experimental::WorkItemProperty::HintLightWeight),
      detail::Grouped<Size, Body>{body});
}

/// Queues `body(item)` for each of `items`, without the allocations of a range policy on a GPU.
template <class Body>
void launch_items(const std::string& label, const Space& space, std::size_t items,
                  const Body& body) {
  constexpr std::uint32_t size = 256;
  launch_groups<size>(label, space, (items + size - 1) / size,
                      detail::Counted<size, Body>{body, items});
}

}  // namespace portolan::portable::arch
