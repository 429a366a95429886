#include <portolan/portable/strided_copy.hpp>

#include <cstdint>

#include <portolan/portable/arch/groups.hpp>
#include <portolan/portable/arch/queue_copy.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::portable {
namespace {

template <std::size_t Bytes>
struct alignas(Bytes) [[gnu::may_alias]] Word {
  unsigned char bytes[Bytes];
};

/// Work item `i` copies up to `span` words of one row. A row is a run if that has several words,
/// and else the last dimension.
template <class W>
struct RowCopier {
  RowCopier(const StridedCopy& what, std::size_t words_per_item)
      : copy{what}, span{words_per_item} {
    Strides& strides = copy.strides;
    if (strides.run_bytes == sizeof(W) && !strides.contiguous()) {
      length = strides.extents[--strides.dimensions];
      step = strides.steps[strides.dimensions] / sizeof(W);
    }
    items_per_row = (length + span - 1) / span;
    for (int d = 0; d < strides.dimensions; ++d) rows *= strides.extents[d];
  }

  KOKKOS_FUNCTION void operator()(std::size_t item) const {
    const std::size_t row = item / items_per_row;
    const std::size_t begin = item % items_per_row * span;
    const std::size_t end = begin + span < length ? begin + span : length;
    std::byte* start = copy.strided;
    std::size_t rest = row;
    for (int d = copy.strides.dimensions - 1; d > 0; --d) {
      start += rest % copy.strides.extents[d] * copy.strides.steps[d];
      rest /= copy.strides.extents[d];
    }
    if (copy.strides.dimensions > 0) start += rest * copy.strides.steps[0];
    W* strided = reinterpret_cast<W*>(start);
    W* packed = reinterpret_cast<W*>(copy.packed) + row * length;
    const std::size_t stride = step;
    if (copy.direction == Direction::pack) {
      for (std::size_t i = begin; i < end; ++i) packed[i] = strided[i * stride];
    } else {
      for (std::size_t i = begin; i < end; ++i) strided[i * stride] = packed[i];
    }
  }

  [[nodiscard]] std::size_t items() const { return rows * items_per_row; }
  [[nodiscard]] std::size_t bytes() const { return rows * length * sizeof(W); }

  StridedCopy copy;
  std::size_t span;
  std::size_t length = copy.strides.run_bytes / sizeof(W);
  std::size_t step = 1;
  std::size_t items_per_row = 1;
  std::size_t rows = 1;
};

/// Calls `visit` with a copier for the widest word that all addresses and lengths allow.
template <class Visit>
void with_copier(const StridedCopy& copy, std::size_t span, Visit visit) {
  std::uintptr_t bits = copy.strides.run_bytes | reinterpret_cast<std::uintptr_t>(copy.strided) |
                        reinterpret_cast<std::uintptr_t>(copy.packed);
  for (int d = 0; d < copy.strides.dimensions; ++d) bits |= copy.strides.steps[d];
  if (bits % 8 == 0) {
    visit(RowCopier<Word<8>>{copy, span});
  } else if (bits % 4 == 0) {
    visit(RowCopier<Word<4>>{copy, span});
  } else {
    visit(RowCopier<Word<1>>{copy, span});
  }
}

constexpr const char* label = "portolan::pack";  // short enough for a string to hold in itself
constexpr std::size_t host_span = 4096;

}  // namespace

void queue(const Space& space, const StridedCopy& copy) {
  if (!copy.strides.contiguous()) {
    with_copier(copy, arch::on_gpu ? 1 : host_span, [&](const auto& copier) {
      arch::launch_items(label, space, copier.items(), copier);
    });
  } else if (copy.direction == Direction::pack) {
    arch::queue_copy(space, copy.packed, copy.strided, copy.strides.run_bytes);
  } else {
    arch::queue_copy(space, copy.strided, copy.packed, copy.strides.run_bytes);
  }
}

void run_on_host(const StridedCopy& copy, bool parallel) {
  with_copier(copy, host_span, [parallel](const auto& copier) {
    if (parallel && copier.bytes() >= least_parallel_bytes) {
      using Policy =
          Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<std::size_t>>;
      Kokkos::parallel_for(label, Policy{0, copier.items()}, copier);
    } else {
      for (std::size_t item = 0; item < copier.items(); ++item) copier(item);
    }
  });
}

}  // namespace portolan::portable
