#include <portolan/comm/halo/row_walk.hpp>

#include <cstring>
#include <type_traits>

#include <portolan/comm/halo/word_ops.hpp>
#include <portolan/portable/arch/prefetch.hpp>

namespace portolan::comm::halo_impl {
namespace {

using portable::arch::Intent;
using portable::arch::prefetch;
using portable::arch::prefetch_line;

constexpr std::size_t line = 64;

// A strided face crosses a page every few rows, where the CPU's own prefetchers stop.
constexpr std::int64_t short_rows_ahead = 32;

struct Rows {
  const Move& move;
  std::byte* to;
  const std::byte* from;

  template <class Row>
  [[gnu::always_inline]] void each(std::int64_t rows_ahead, Row row) const {
    const Move local = move;  // copies, which the stores cannot change
    std::byte* const to_base = to;
    const std::byte* const from_base = from;
    for (std::uint32_t k = 0; k < local.count[2]; ++k) {
      for (std::uint32_t j = 0; j < local.count[1]; ++j) {
        std::byte* target = to_base + run_at(local.to, 0, j, k);
        const std::byte* source = from_base + run_at(local.from, 0, j, k);
        for (std::uint32_t i = local.count[0]; i > 0; --i) {
          prefetch_line<Intent::write>(target, rows_ahead * local.to.step[0]);
          prefetch_line(source, rows_ahead * local.from.step[0]);
          row(target, source);
          target += local.to.step[0];
          source += local.from.step[0];
        }
      }
    }
  }

  // Runs of Width to 2 * Width bytes, as two copies of fixed size that may overlap.
  template <std::size_t Width>
  void copy_short() const {
    const std::size_t rest = move.run - Width;
    if (rest == 0) {
      return each(short_rows_ahead, [](std::byte* target, const std::byte* source) {
        std::memcpy(target, source, Width);
      });
    }
    each(short_rows_ahead, [rest](std::byte* target, const std::byte* source) {
      std::memcpy(target, source, Width);
      std::memcpy(target + rest, source + rest, Width);
    });
  }

  void copy_long() const {
    each(1, [last = move.run - line, to_step = move.to.step[0], from_step = move.from.step[0]](
                std::byte* target, const std::byte* source) {
      for (std::size_t at = 0; at < last; at += line) {
        prefetch_line<Intent::write>(target + at + line, to_step);
        prefetch_line(source + at + line, from_step);
        std::memcpy(target + at, source + at, line);
      }
      std::memcpy(target + last, source + last, line);
    });
  }

  void copy() const {
    // A target without gaps is most often a slot, whose lines a peer has read and must give back.
    std::int64_t bytes = move.run;
    for (int level = 0; level < 3; ++level) {
      if (move.count[level] > 1)
        bytes = move.to.step[level] == bytes ? bytes * move.count[level] : 0;
    }
    prefetch<Intent::write>(to + move.to.offset, bytes);

    if (move.run < 2) return copy_short<1>();
    if (move.run < 4) return copy_short<2>();
    if (move.run < 8) return copy_short<4>();
    if (move.run < 16) return copy_short<8>();
    if (move.run < 32) return copy_short<16>();
    if (move.run <= line) return copy_short<32>();
    copy_long();
  }

  template <class Op>
  void walk() const {
    using Word = typename Op::Word;
    const auto words = [](std::size_t count) {
      return [count](std::byte* target, const std::byte* source) {
        auto* __restrict left = reinterpret_cast<Word*>(target);
        const auto* __restrict right = reinterpret_cast<const Word*>(source);
        for (std::size_t word = 0; word < count; ++word) Op::apply(left[word], right[word]);
      };
    };
    if constexpr (std::is_same_v<Op, Copy<Word>>) {
      copy();  // bytes need not be moved word by word
    } else if (move.run == sizeof(Word)) {
      each(short_rows_ahead, words(1));
    } else {
      each(move.run <= line ? short_rows_ahead : 1, words(move.run / sizeof(Word)));
    }
  }
};

}  // namespace

void walk_rows(const Move* first, std::byte* const* bases) {
  for (const Move* move = first; move != first + first->chain; ++move) {
    dispatch(move->op, Rows{*move, bases[move->to.base], bases[move->from.base]});
  }
}

}  // namespace portolan::comm::halo_impl
