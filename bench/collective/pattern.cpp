#include <portolan/bench/collective/pattern.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::bench {
namespace {

using portable::Reduction;

constexpr std::size_t period = 1021;
/// A table is stored twice in a row, so that a period from any start is contiguous.
constexpr std::size_t table_length = 2 * period;

/// One number for each rank and their reduction. MPI libraries differ on overflow, so there is
/// none.
template <class T>
void draw_column(std::minstd_rand& random, Reduction reduction, std::vector<T>& column) {
  const std::size_t ranks = column.size() - 1;
  constexpr std::size_t most = (std::size_t{1} << std::min(std::numeric_limits<T>::digits, 20)) - 1;
  const std::size_t special = random() % ranks;
  std::int64_t total = 0;
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    const bool wide = rank == special || reduction == Reduction::min || reduction == Reduction::max;
    const std::size_t range = wide ? most / 2 : most / 2 / ranks + 1;
    auto value = static_cast<std::int64_t>(random() % range);
    if (reduction == Reduction::product && !wide) {
      value = rank == (special + 1) % ranks ? 2 : 1 - std::is_signed_v<T> * 2 * (value % 2);
    }
    column[rank] = static_cast<T>(value);
    const std::array combined{total + value, total * value, std::min(total, value),
                              std::max(total, value)};
    total = rank == 0 ? value : combined.at(static_cast<std::size_t>(reduction));
  }
  column.back() = static_cast<T>(total);
}

template <class T>
void write_tables(std::byte* to, Reduction reduction, std::size_t ranks) {
  std::vector<T> tables((ranks + 1) * table_length);
  std::vector<T> column(ranks + 1);
  std::minstd_rand random;
  for (std::size_t i = 0; i < period; ++i) {
    draw_column(random, reduction, column);
    for (std::size_t rank = 0; rank <= ranks; ++rank) {
      tables[rank * table_length + i] = tables[rank * table_length + period + i] = column[rank];
    }
  }
  portable::arch::copy_now(to, tables.data(), tables.size() * sizeof(T));
}

/// Pairs elements with their entries in a table, as words. A work item takes `span` of them.
template <class Word>
struct Walk {
  static constexpr std::size_t span = portable::arch::on_gpu ? 1 : period;
  Word* data;
  std::size_t count;
  std::size_t stride;
  const Word* table;
  std::size_t phase;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::size_t item, Visit visit) const {
    const std::size_t first = item * span;
    const std::size_t length = count - first < span ? count - first : span;
    const Word* entries = table + (first + phase) % period;
    const std::size_t step = stride;
    Word* elements = data + first * step;
    for (std::size_t i = 0; i < length; ++i) visit(elements[i * step], entries[i]);
  }

  [[nodiscard]] auto policy() const {
    return Kokkos::RangePolicy<Kokkos::IndexType<std::size_t>>{0, (count + span - 1) / span};
  }
};

template <class Word>
struct Fill : Walk<Word> {
  KOKKOS_FUNCTION void operator()(std::size_t item) const {
    this->each(item, [](Word& element, Word entry) { element = entry; });
  }
};

template <class Word>
struct CountWrong : Walk<Word> {
  KOKKOS_FUNCTION void operator()(std::size_t item, std::size_t& wrong) const {
    std::size_t found = 0;
    this->each(item, [&found](Word element, Word entry) { found += element != entry ? 1 : 0; });
    wrong += found;
  }
};

}  // namespace

Pattern::Pattern(portable::Arithmetic arithmetic, int ranks)
    : element_bytes_{portable::size_of(arithmetic.number)},
      ranks_{ranks},
      tables_{comm::transport::Place::device, (ranks + 1) * table_length * element_bytes_} {
  portable::with_type(arithmetic.number, [&]<class T>(T) {
    write_tables<T>(tables_.data(), arithmetic.reduction, ranks);
  });
}

template <class Visit>
auto Pattern::with_walk(Elements elements, int rank, int block, Visit visit) const {
  const auto walk = [&]<class Word>(Word) {
    return visit(Walk<Word>{reinterpret_cast<Word*>(elements.data), elements.count, elements.stride,
                            reinterpret_cast<const Word*>(tables_.data()) + rank * table_length,
                            (131 * round_ + 17 * static_cast<std::size_t>(block)) % period});
  };
  if (element_bytes_ == 1) return walk(std::uint8_t{});
  if (element_bytes_ == 2) return walk(std::uint16_t{});
  return element_bytes_ == 4 ? walk(std::uint32_t{}) : walk(std::uint64_t{});
}

void Pattern::fill(Elements elements, int rank, int block) const {
  with_walk(elements, rank, block, []<class Word>(const Walk<Word>& walk) {
    Kokkos::parallel_for("collective::fill", walk.policy(), Fill<Word>{walk});
  });
}

std::size_t Pattern::count_wrong(Elements elements, int rank, int block) const {
  return with_walk(elements, rank, block, []<class Word>(const Walk<Word>& walk) {
    std::size_t wrong = 0;
    Kokkos::parallel_reduce("collective::check", walk.policy(), CountWrong<Word>{walk}, wrong);
    return wrong;
  });
}

}  // namespace portolan::bench
