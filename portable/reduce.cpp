#include <portolan/portable/reduce.hpp>

#include <algorithm>
#include <array>
#include <cstring>

#include <portolan/portable/arch/groups.hpp>
#include <portolan/portable/arch/pack.hpp>
#include <portolan/portable/arch/queue_copy.hpp>
#include <portolan/portable/arch/shared_lines.hpp>

namespace portolan::portable {
namespace {

/// One element, or all lanes of a pack.
template <Reduction R, class P>
KOKKOS_FORCEINLINE_FUNCTION P combine(P a, P b) {
  if constexpr (std::is_class_v<P>) {
    constexpr int lanes = sizeof a / sizeof a[0];
    for (int i = 0; i < lanes; ++i) a[i] = combine<R>(a[i], b[i]);
    return a;
  } else if constexpr (R == Reduction::min) {
    return b < a ? b : a;
  } else if constexpr (R == Reduction::max) {
    return a < b ? b : a;
  } else if constexpr (R == Reduction::sum) {
    return static_cast<P>(a + b);
  } else if constexpr (std::is_same_v<P, std::uint16_t>) {
    return static_cast<P>(1U * a * b);  // as ints they could overflow
  } else {
    return static_cast<P>(a * b);
  }
}

/// The kernel: `Count` packs from offset `at` of all arrays.
template <Reduction R, class P, int Count = 1>
KOKKOS_FORCEINLINE_FUNCTION void fold_at(const Fold& fold, std::size_t at) {
  P packs[Count];
  for (int i = 0; i < Count; ++i) packs[i] = arch::load<P>(fold.sources[0] + at + i * sizeof(P));
  for (int source = 1; source < fold.source_count; ++source) {
    const std::byte* from = fold.sources[source] + at;
    for (int i = 0; i < Count; ++i) {
      packs[i] = combine<R>(packs[i], arch::load<P>(from + i * sizeof(P)));
    }
  }
  for (int target = 0; target < fold.target_count; ++target) {
    std::byte* to = fold.targets[target] + at;
    for (int i = 0; i < Count; ++i) arch::store(to + i * sizeof(P), packs[i]);
  }
}

/// Names one instance of the kernel.
template <class T, Reduction R>
struct Kernel {};

/// A copy treats its data as bytes. Signed sums and products wrap just as unsigned ones do.
template <class Visit>
void with_kernel(const Fold& fold, Visit visit) {
  if (fold.source_count == 1) return visit(Kernel<std::uint8_t, Reduction::sum>{});
  with_type(fold.arithmetic.number, [&]<class T>(T) {
    using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                                 std::type_identity<T>>::type;
    switch (fold.arithmetic.reduction) {
      case Reduction::sum:
        return visit(Kernel<Wrapping, Reduction::sum>{});
      case Reduction::product:
        return visit(Kernel<Wrapping, Reduction::product>{});
      case Reduction::min:
        return visit(Kernel<T, Reduction::min>{});
      case Reduction::max:
        return visit(Kernel<T, Reduction::max>{});
    }
  });
}

constexpr std::size_t cache_line = 64;

template <class T, Reduction R>
void reduce_on_host(Kernel<T, R> /*kernel*/, const Fold& fold) {
  using P = arch::HostPack<T>;
  constexpr std::size_t step = 2 * cache_line;
  std::size_t at = 0;
  for (; at + step <= fold.bytes; at += step) fold_at<R, P, step / sizeof(P)>(fold, at);
  for (; at + 16 <= fold.bytes; at += 16) fold_at<R, arch::HostPack<T, 16 / sizeof(T)>>(fold, at);
  for (; at < fold.bytes; at += sizeof(T)) fold_at<R, T>(fold, at);
}

void reduce_on_host(const Fold& fold) {
  with_kernel(fold, [&](auto kernel) { reduce_on_host(kernel, fold); });
}

void copy_streaming(std::byte* to, const std::byte* from, std::size_t bytes) {
  using P = arch::HostPack<float>;
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % cache_line);
  const std::size_t tail = bytes - (bytes - head) % cache_line;
  std::memcpy(to, from, head);
  for (std::size_t at = head; at < tail; at += sizeof(P)) {
    arch::store_streaming(to + at, arch::load<P>(from + at));
  }
  std::memcpy(to + tail, from + tail, bytes - tail);
}

Fold part_of(Fold fold, std::size_t start, std::size_t most_bytes) {
  fold.bytes = std::min(most_bytes, fold.bytes - start);
  for (int i = 0; i < fold.source_count; ++i) fold.sources[i] += start;
  for (int i = 0; i < fold.target_count; ++i) fold.targets[i] += start;
  return fold;
}

/// So much stays in the nearest cache from the time it is read until all targets have it.
constexpr std::size_t tile_bytes = 8 << 10;

/// `fold` has one source.
void copy_on_host(const Fold& fold) {
  for (int i = fold.target_count - 1; i >= 0; --i) {
    if (i == 0 && fold.streams_first_target) {
      copy_streaming(fold.targets[i], fold.sources[0], fold.bytes);
    } else if (i == fold.target_count - 1 && fold.shares_last_target) {
      arch::copy_to_shared_lines(fold.targets[i], fold.sources[0], fold.bytes);
    } else {
      std::memcpy(fold.targets[i], fold.sources[0], fold.bytes);
    }
  }
}

/// Reduces into the cache, so that each target gets the kind of store that suits it.
void fold_tile(Fold tile) {
  alignas(cache_line) std::array<std::byte, tile_bytes> reduced;
  if (tile.source_count > 1) {
    Fold reduction = tile;
    reduction.target_count = 1;
    tile.sources[0] = reduction.targets[0] = reduced.data();
    reduce_on_host(reduction);
  }
  copy_on_host(tile);
}

void fold_on_this_thread(const Fold& fold) {
  constexpr std::size_t least_tiled_bytes = 2 << 10;
  const bool plain_stores_do = !fold.streams_first_target &&
                               !(fold.shares_last_target && arch::memcpy_takes_lines_quickly());
  if (fold.source_count == 1 && (fold.target_count == 1 || fold.bytes <= tile_bytes)) {
    copy_on_host(fold);
  } else if (fold.source_count > 1 && (plain_stores_do || fold.bytes < least_tiled_bytes)) {
    reduce_on_host(fold);
  } else {
    for (std::size_t at = 0; at < fold.bytes; at += tile_bytes) {
      fold_tile(part_of(fold, at, tile_bytes));
    }
  }
  if (fold.streams_first_target) arch::finish_streaming();
}

/// The lowest bit that is set shows the alignment which all arrays share.
[[maybe_unused]] std::uintptr_t address_bits(const Fold& fold) {
  std::uintptr_t bits = 0;
  for (int i = 0; i < fold.source_count; ++i) {
    bits |= reinterpret_cast<std::uintptr_t>(fold.sources[i]);
  }
  for (int i = 0; i < fold.target_count; ++i) {
    bits |= reinterpret_cast<std::uintptr_t>(fold.targets[i]);
  }
  return bits;
}

/// The first `packs` threads take a pack each, and the others an element. It is no lambda, which
/// nvcc would put on the heap at each launch.
template <class T, Reduction R>
struct FoldItems {
  using P = arch::Pack<T>;
  Fold fold;
  std::size_t packs;

  KOKKOS_FUNCTION void operator()(std::size_t i) const {
    if (i < packs) {
      fold_at<R, P>(fold, i * sizeof(P));
    } else {
      fold_at<R, T>(fold, packs * sizeof(P) + (i - packs) * sizeof(T));
    }
  }
};

/// It takes packs only where all arrays are aligned for that.
template <class T, Reduction R>
void launch(Kernel<T, R> /*kernel*/, const Space& space, const Fold& fold) {
  using P = arch::Pack<T>;
  const std::size_t packs = address_bits(fold) % sizeof(P) == 0 ? fold.bytes / sizeof(P) : 0;
  const std::size_t rest = (fold.bytes - packs * sizeof(P)) / sizeof(T);
  arch::launch_items("portolan::fold", space, packs + rest, FoldItems<T, R>{fold, packs});
}

/// A template, so that a build for CPUs compiles no device kernels.
template <class DeviceSpace>
void queue_fold(const DeviceSpace& space, const Fold& fold) {
  if (fold.source_count == 1 && fold.target_count == 1) {
    arch::queue_copy(space, fold.targets[0], fold.sources[0], fold.bytes);
  } else if constexpr (!arch::host_accessible<typename DeviceSpace::memory_space>) {
    with_kernel(fold, [&](auto kernel) { launch(kernel, space, fold); });
  } else {
    fold_on_this_thread(fold);
  }
}

}  // namespace

void HostFolds::run(const Fold& fold) {
  if (!parallel_ || fold.bytes < least_parallel_bytes) {
    fold_on_this_thread(fold);
    return;
  }
  constexpr std::size_t share = 2 * tile_bytes;
  Kokkos::parallel_for(
      "portolan::fold",
      Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<std::size_t>>{
          0, (fold.bytes + share - 1) / share},
      [&fold](std::size_t i) { fold_on_this_thread(part_of(fold, i * share, share)); });
}

void DeviceFolds::run(const Fold& fold) { queue_fold(space_, fold); }

void DeviceFolds::finish() { arch::fence(space_, "portolan::fold"); }

}  // namespace portolan::portable
