#pragma once
// How the threads of a back end divide repeated passes over an array.
//
// A sweep hands each thread a walk: the thread makes `passes` passes, and each pass calls `next`
// `length` times on a fresh copy of the walk to learn its items.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/arch/optimiser.hpp>

namespace portolan::portable::arch {

/// A sweep that sums keeps its total in many parts, a cache line apart, so that threads do not
/// queue to add to it.
inline constexpr int total_parts = 256;
inline constexpr int total_part_stride = 16;

struct Sweep {
  std::size_t items = 0;
  std::int64_t passes = 1;
  std::size_t bytes = 0;    ///< the working set
  double* total = nullptr;  ///< the parts that a body's return values are added to, if it has any
};

namespace detail {

inline constexpr int team_size = on_gpu ? 1024 : 1;
using Teams = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<team_size, 2>>;

/// `Length` is a constant where it can be: a GPU thread that moves 16 bytes has no time for loops.
template <class Index, class Length, class Passes, int Step>
struct StraightWalk {
  Index item;
  Length length;
  Passes passes;

  KOKKOS_FORCEINLINE_FUNCTION Index next() { return (item += Step) - Step; }
};

template <int Value>
using Constant = std::integral_constant<int, Value>;

/// A CPU thread passes again and again over its own run of items, which so stays in its caches.
struct Runs {
  Sweep sweep;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Teams::member_type& team, Visit visit) const {
    const std::size_t first = sweep.items * team.league_rank() / team.league_size();
    const std::size_t end = sweep.items * (team.league_rank() + 1) / team.league_size();
    visit(
        StraightWalk<std::size_t, std::size_t, std::int64_t, 1>{first, end - first, sweep.passes});
  }
};

/// One pass over a GPU's memory, by teams that live for one small tile each. That keeps the
/// accesses in flight close together, which the memory rewards.
template <int Depth>
struct Tiles {
  std::size_t items;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Teams::member_type& team, Visit visit) const {
    constexpr std::size_t tile = std::size_t{Depth} * team_size;
    const std::size_t first = static_cast<unsigned>(team.league_rank()) * tile + team.team_rank();
    if (first + (tile - team_size) < items) {
      visit(StraightWalk<std::size_t, Constant<Depth>, Constant<1>, team_size>{first});
    } else if (Depth > 1 && first < items) {
      static_assert(Depth <= 2, "a thread of the last tile has one item at most");
      visit(StraightWalk<std::size_t, Constant<1>, Constant<1>, team_size>{first});
    }
  }
};

/// Passes over an array that fits a GPU's caches. They are laid end to end and dealt out to
/// long-lived teams, so that every multiprocessor meets the whole array.
struct Laps {
  struct Walk {
    static constexpr int passes = 1;
    unsigned item;
    unsigned length;
    unsigned step;
    unsigned items;

    KOKKOS_FORCEINLINE_FUNCTION unsigned next() {
      const unsigned current = item;
      item += step;
      if (item >= items) item -= items;
      return current;
    }
  };

  unsigned items;
  unsigned visits;  ///< in all passes; at most 2^31
  unsigned depth;   ///< for each thread

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Teams::member_type& team, Visit visit) const {
    const unsigned first = team.league_rank() * depth * team_size + team.team_rank();
    const unsigned left = first < visits ? (visits - first + team_size - 1) / team_size : 0;
    visit(Walk{first % items, left < depth ? left : depth, team_size % items, items});
  }
};

template <class Plan, class Body>
struct Kernel {
  Plan plan;
  Body body;
  double* total;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Teams::member_type& team) const {
    if constexpr (Body::sums) {
      double sum = 0;
      plan(team, [&](const auto& walk) { sum = body(walk); });
      double* part = total + std::size_t{total_part_stride} *
                                 (static_cast<unsigned>(team.league_rank()) % total_parts);
#ifdef __CUDA_ARCH__
      for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0U, sum, lanes);
      if (team.team_rank() % 32 == 0) atomicAdd(part, sum);
#else
      Kokkos::atomic_add(part, sum);
#endif
    } else {
      plan(team, body);
    }
  }
};

/// The items for each thread of a `Laps` team, or 0 if the working set is past the caches.
inline unsigned lap_depth([[maybe_unused]] const Space& space, [[maybe_unused]] std::size_t bytes) {
#ifdef KOKKOS_ENABLE_CUDA
  const cudaDeviceProp& gpu = space.cuda_device_prop();
  if (bytes <= gpu.sharedMemPerMultiprocessor) return 128;
  if (bytes <= static_cast<std::size_t>(gpu.l2CacheSize)) return 16;
#endif
  return 0;
}

}  // namespace detail

/// Calls `body(walk)` on threads whose walks together make the sweep. If `Body::sums`, it adds up
/// the doubles that they return. Does not fence.
template <class Body>
PORTOLAN_KEEPS_ITS_NAME void run_sweep(const char* label, const Space& space, const Sweep& sweep,
                                       const Body& body) {
  const auto launch = [&]<class Plan>(const Plan& plan, std::size_t items, std::size_t depth) {
    const std::size_t teams = (items + depth * detail::team_size - 1) / (depth * detail::team_size);
    Kokkos::parallel_for(label, detail::Teams{space, static_cast<int>(teams), detail::team_size},
                         detail::Kernel<Plan, Body>{plan, body, sweep.total});
  };
  if (sweep.items == 0) return;
  if constexpr (!on_gpu) {
    launch(detail::Runs{sweep}, space.concurrency(), 1);
  } else if (const unsigned depth = detail::lap_depth(space, sweep.bytes); depth > 0) {
    const auto items = static_cast<unsigned>(sweep.items);
    const std::int64_t most = (1U << 31) / items;
    for (std::int64_t left = sweep.passes; left > 0; left -= most) {
      const auto visits = static_cast<unsigned>(items * std::min(left, most));
      launch(detail::Laps{items, visits, depth}, visits, depth);
    }
  } else {
    constexpr int tile_depth = Body::sums ? 2 : 1;  // two loads in flight, or a load and a store
    for (std::int64_t pass = 0; pass < sweep.passes; ++pass) {
      launch(detail::Tiles<tile_depth>{sweep.items}, sweep.items, tile_depth);
    }
  }
}

}  // namespace portolan::portable::arch
