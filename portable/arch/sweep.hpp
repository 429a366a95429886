#pragma once
// How the threads of a back end divide repeated passes over an array.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// The items that one thread visits: `passes` times, `length` calls of `next` on a fresh copy.
///
/// A CPU thread passes again and again over its own run of items, which so stays in its caches. GPU
/// threads take neighbouring items, and the passes are laid end to end and dealt out to teams, so
/// that every multiprocessor meets the whole array.
struct Walk {
  std::int64_t passes;
  std::size_t length;
  std::size_t item;
  std::size_t step;
  std::size_t items;
  int team;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t next() {
    const std::size_t current = item;
    item += on_gpu ? step : 1;
    if (on_gpu && item >= items) item -= items;
    return current;
  }
};

/// Whether a kernel only reads, or writes too.
enum class Access { read, write };

namespace detail {

inline constexpr int sweep_team_size = on_gpu ? 1024 : 1;
using SweepPolicy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<sweep_team_size, 2>>;

template <class Body>
struct Sweep {
  Body body;
  std::size_t items;
  std::int64_t passes;
  std::size_t depth;  ///< items for each GPU thread

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const SweepPolicy::member_type& team) const {
    const int rank = team.league_rank();
    if constexpr (on_gpu) {
      constexpr std::size_t width = sweep_team_size;
      const std::size_t first = rank * width * depth + team.team_rank();
      const std::size_t end = items * passes;
      const std::size_t left = first < end ? (end - first + width - 1) / width : 0;
      // Dividing is slow, and a single pass never needs it.
      body(Walk{1, left < depth ? left : depth, first < items ? first : first % items,
                width < items ? width : width % items, items, rank});
    } else {
      const std::size_t first = items * rank / team.league_size();
      const std::size_t end = items * (rank + 1) / team.league_size();
      body(Walk{passes, end - first, first, 1, items, rank});
    }
  }
};

/// Short-lived teams keep a GPU's accesses close together, which its memory rewards. Caches are so
/// fast that the teams must live longer to pay for their start.
inline std::size_t gpu_depth([[maybe_unused]] const Space& space,
                             [[maybe_unused]] std::size_t bytes, Access access) {
#ifdef KOKKOS_ENABLE_CUDA
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  if (bytes <= gpu.sharedMemPerMultiprocessor) return 128;
  if (bytes <= static_cast<std::size_t>(gpu.l2CacheSize)) return 16;
#endif
  return access == Access::read ? 2 : 1;
}

}  // namespace detail

/// Calls `body(walk)` on threads whose walks together make `passes` passes over `items` items.
/// `bytes` is the working set. Does not fence.
template <class Body>
void sweep(const char* label, const Space& space, std::size_t items, std::int64_t passes,
           std::size_t bytes, Access access, const Body& body) {
  const std::size_t depth = detail::gpu_depth(space, bytes, access);
  const std::size_t team_items = depth * detail::sweep_team_size;
  // Passes over memory get a launch each, which they dwarf; the rest must fit a league.
  const auto fit = static_cast<std::int64_t>((team_items << 30) / std::max<std::size_t>(items, 1));
  const std::int64_t per_launch = !on_gpu ? passes : depth <= 2 ? 1 : fit;
  for (std::int64_t left = items > 0 ? passes : 0; left > 0; left -= per_launch) {
    const std::int64_t now = std::min(left, per_launch);
    const auto teams = on_gpu ? static_cast<int>((items * now + team_items - 1) / team_items)
                              : static_cast<int>(space.concurrency());
    Kokkos::parallel_for(label, detail::SweepPolicy{space, teams, detail::sweep_team_size},
                         detail::Sweep<Body>{body, items, now, depth});
  }
}

/// Adds every thread's `value` to `*total`. All threads of a sweep's team must call it together.
KOKKOS_FORCEINLINE_FUNCTION void add_up(double* total, double value) {
#ifdef __CUDA_ARCH__
  for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_down_sync(~0U, value, lanes);
  if (threadIdx.y % 32 == 0) atomicAdd(total, value);
#else
  Kokkos::atomic_add(total, value);
#endif
}

}  // namespace portolan::portable::arch
