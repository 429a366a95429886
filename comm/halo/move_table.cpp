#include <portolan/comm/halo/move_table.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>

#include <portolan/comm/halo/row_walk.hpp>
#include <portolan/comm/halo/word_ops.hpp>
#include <portolan/portable/arch/groups.hpp>

namespace portolan::comm::halo_impl {
namespace {

using HostThreads = Kokkos::DefaultHostExecutionSpace;

// Below this footprint, one thread is done before a parallel region has started and ended.
constexpr std::int64_t threaded_footprint = 128 << 10;

// One lane's share of a move: every lanes_per_tile-th word.
struct Lane {
  const Move& move;
  std::byte* to;
  const std::byte* from;
  std::uint32_t lane;

  template <class Op>
  KOKKOS_FORCEINLINE_FUNCTION void walk() const {
    using Word = typename Op::Word;
    const std::uint32_t per_run = move.run / static_cast<std::uint32_t>(sizeof(Word));
    const std::uint32_t words = per_run * move.count[0] * move.count[1] * move.count[2];
    for (std::uint32_t word = lane; word < words; word += lanes_per_tile) {
      const std::uint32_t run = word / per_run;
      const std::uint32_t plane = run / move.count[0];
      const std::uint32_t i = run % move.count[0];
      const std::uint32_t j = plane % move.count[1];
      const std::uint32_t k = plane / move.count[1];
      Op::apply(reinterpret_cast<Word*>(to + run_at(move.to, i, j, k))[word % per_run],
                reinterpret_cast<const Word*>(from + run_at(move.from, i, j, k))[word % per_run]);
    }
  }
};

struct WordKernel {
  const Move* moves;
  std::byte* bases[max_bases];

  KOKKOS_FUNCTION void operator()(std::uint32_t tile, std::uint32_t lane) const {
    const Move* first = moves + tile;
    for (int term = 0; term < first->chain; ++term) {
      const Move move = first[term];
      dispatch(move.op, Lane{move, bases[move.to.base], bases[move.from.base], lane});
    }
  }
};

// The caller's instance where it runs on the host; else the host's default one.
template <class Space>
HostThreads host_threads(const Space& space) {
  if constexpr (std::is_same_v<Space, HostThreads>) {
    return space;
  } else {
    return {};
  }
}

}  // namespace

bool MoveTable::works_inline(Walk walk, const std::vector<Move>& moves) {
  std::int64_t work = 0;
  for (const Move& move : moves) work += footprint(move);
  return walk == Walk::rows && (work < threaded_footprint || HostThreads{}.concurrency() == 1);
}

MoveTable::MoveTable(const char* label, Walk walk, std::vector<Move> moves)
    : label_{label}, walk_{walk}, inline_{works_inline(walk, moves)}, moves_{std::move(moves)} {
  if (walk_ == Walk::words && !moves_.empty()) {
    on_device_ = {transport::Place::device, moves_.size() * sizeof(Move)};
    portable::arch::copy_now(on_device_.data(), moves_.data(), on_device_.size());
  }
}

void MoveTable::run(const portable::Space& space, std::span<std::byte* const> bases) const {
  if (moves_.empty()) return;
  if (walk_ == Walk::words) {
    WordKernel kernel{.moves = reinterpret_cast<const Move*>(on_device_.data())};
    std::ranges::copy(bases, kernel.bases);
    portable::arch::launch_groups<lanes_per_tile>(label_, space, moves_.size(), kernel);
  } else if (!inline_) {
    Kokkos::parallel_for(label_,
                         Kokkos::RangePolicy<HostThreads>{host_threads(space), 0, moves_.size()},
                         [moves = moves_.data(), bases](std::size_t index) {
                           walk_rows(moves + index, bases.data());
                         });
  } else {
    for (const Move& move : moves_) walk_rows(&move, bases.data());
  }
}

}  // namespace portolan::comm::halo_impl
