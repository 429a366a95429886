#include <portolan/comm/halo/move_table.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

namespace portolan::comm::halo_impl {
namespace {

using HostThreads = Kokkos::DefaultHostExecutionSpace;

// Below this footprint, one thread is done before a parallel region has started and ended.
constexpr std::int64_t threaded_footprint = 128 << 10;

template <class T>
struct Copy {
  using Word = T;
  KOKKOS_FORCEINLINE_FUNCTION static void apply(T& to, T from) { to = from; }
};

template <class T>
struct Add {
  using Word = T;
  KOKKOS_FORCEINLINE_FUNCTION static void apply(T& to, T from) { to = static_cast<T>(to + from); }
};

// Calls walker.template walk<Op>() for the Op that `op` stands for.
template <class Walker>
KOKKOS_FORCEINLINE_FUNCTION void dispatch(WordOp op, const Walker& walker) {
  switch (op) {
    case WordOp::none:
      return;
    case WordOp::copy1:
      return walker.template walk<Copy<std::uint8_t>>();
    case WordOp::copy2:
      return walker.template walk<Copy<std::uint16_t>>();
    case WordOp::copy4:
      return walker.template walk<Copy<std::uint32_t>>();
    case WordOp::copy8:
      return walker.template walk<Copy<std::uint64_t>>();
    case WordOp::add_int8:
      return walker.template walk<Add<std::uint8_t>>();
    case WordOp::add_int16:
      return walker.template walk<Add<std::uint16_t>>();
    case WordOp::add_int32:
      return walker.template walk<Add<std::uint32_t>>();
    case WordOp::add_int64:
      return walker.template walk<Add<std::uint64_t>>();
    case WordOp::add_float:
      return walker.template walk<Add<float>>();
    case WordOp::add_double:
      return walker.template walk<Add<double>>();
  }
}

KOKKOS_FORCEINLINE_FUNCTION std::int64_t run_at(const Move::Side& side, std::uint32_t i,
                                                std::uint32_t j, std::uint32_t k) {
  return side.offset + i * side.step[0] + j * side.step[1] + k * side.step[2];
}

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

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t /*always 0*/) const {
    const Move* first = moves + index / lanes_per_tile;
    const auto lane = static_cast<std::uint32_t>(index % lanes_per_tile);
    for (int term = 0; term < first->chain; ++term) {
      const Move move = first[term];
      dispatch(move.op, Lane{move, bases[move.to.base], bases[move.from.base], lane});
    }
  }
};

// All of a move on one thread.
struct Rows {
  const Move& move;
  std::byte* to;
  const std::byte* from;

  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void each(Row row) const {
    const Move local = move;  // which the stores cannot alias
    std::byte* const to_base = to;
    const std::byte* const from_base = from;
    for (std::uint32_t k = 0; k < local.count[2]; ++k) {
      for (std::uint32_t j = 0; j < local.count[1]; ++j) {
        std::byte* target = to_base + run_at(local.to, 0, j, k);
        const std::byte* source = from_base + run_at(local.from, 0, j, k);
        for (std::uint32_t i = local.count[0]; i > 0; --i) {
          row(target, source);
          target += local.to.step[0];
          source += local.from.step[0];
        }
      }
    }
  }

  template <class Op>
  KOKKOS_FORCEINLINE_FUNCTION void walk() const {
    using Word = typename Op::Word;
    const auto words = [](std::size_t count) {
      return [count](std::byte* target, const std::byte* source) {
        auto* __restrict left = reinterpret_cast<Word*>(target);
        const auto* __restrict right = reinterpret_cast<const Word*>(source);
        for (std::size_t word = 0; word < count; ++word) Op::apply(left[word], right[word]);
      };
    };
    if constexpr (std::is_same_v<Op, Add<Word>>) {
      if (move.run == sizeof(Word)) return each(words(1));
      each(words(move.run / sizeof(Word)));
    }
  }

  // Runs of Width to 2 * Width bytes, as two copies of fixed size that may overlap.
  template <std::size_t Width>
  void copy_short() const {
    const std::size_t rest = move.run - Width;
    if (rest == 0) {
      return each(
          [](std::byte* target, const std::byte* source) { std::memcpy(target, source, Width); });
    }
    each([rest](std::byte* target, const std::byte* source) {
      std::memcpy(target, source, Width);
      std::memcpy(target + rest, source + rest, Width);
    });
  }

  void copy() const {
    const std::size_t run = move.run;
    if (run < 2) return copy_short<1>();
    if (run < 4) return copy_short<2>();
    if (run < 8) return copy_short<4>();
    if (run < 16) return copy_short<8>();
    if (run < 32) return copy_short<16>();
    if (run <= 64) return copy_short<32>();
    each([last = run - 64](std::byte* target, const std::byte* source) {
      for (std::size_t at = 0; at < last; at += 64) std::memcpy(target + at, source + at, 64);
      std::memcpy(target + last, source + last, 64);
    });
  }
};

void run_rows(const Move* first, std::byte* const* bases) {
  for (const Move* move = first; move != first + first->chain; ++move) {
    const Rows rows{*move, bases[move->to.base], bases[move->from.base]};
    if (move->op <= WordOp::copy8) {
      rows.copy();
    } else {
      dispatch(move->op, rows);
    }
  }
}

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
    // Of Kokkos's policies only this one takes a group size and allocates nothing at a launch. The
    // hint keeps the kernel's arguments out of constant memory, whose use synchronises.
    using Policy =
        Kokkos::MDRangePolicy<portable::Space, Kokkos::Rank<2>, Kokkos::IndexType<std::int64_t>>;
    const Policy lanes(space, {0, 0},
                       {static_cast<std::int64_t>(moves_.size() * lanes_per_tile), 1},
                       {lanes_per_tile, 1});
    Kokkos::parallel_for(label_,
                         Kokkos::Experimental::require(
                             lanes, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                         kernel);
  } else if (!inline_) {
    Kokkos::parallel_for(label_,
                         Kokkos::RangePolicy<HostThreads>{host_threads(space), 0, moves_.size()},
                         [moves = moves_.data(), bases](std::size_t index) {
                           run_rows(moves + index, bases.data());
                         });
  } else {
    for (const Move& move : moves_) run_rows(&move, bases.data());
  }
}

}  // namespace portolan::comm::halo_impl
