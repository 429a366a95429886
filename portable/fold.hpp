#pragma once
// One pass that copies or reduces several arrays into several others. This header needs no Kokkos.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace portolan::portable {

/// Integer sums and products wrap around.
enum class Reduction : std::uint8_t { sum, product, min, max };

enum class Number : std::uint8_t {
  uint8,
  uint16,
  uint32,
  uint64,
  int8,
  int16,
  int32,
  int64,
  float32,
  float64
};

/// The element types that can be reduced.
template <class T>
concept Reducible = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                    (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8);

template <Reducible T>
inline constexpr Number number_of =
    std::is_floating_point_v<T>
        ? (sizeof(T) == 4 ? Number::float32 : Number::float64)
        : static_cast<Number>(std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 4 : 0));

/// Calls `visit(T{})` for the type that `number` stands for.
template <class Visit>
decltype(auto) with_type(Number number, Visit&& visit) {
  // clang-format off
  switch (number) {
    case Number::uint8: return visit(std::uint8_t{});
    case Number::uint16: return visit(std::uint16_t{});
    case Number::uint32: return visit(std::uint32_t{});
    case Number::uint64: return visit(std::uint64_t{});
    case Number::int8: return visit(std::int8_t{});
    case Number::int16: return visit(std::int16_t{});
    case Number::int32: return visit(std::int32_t{});
    case Number::int64: return visit(std::int64_t{});
    case Number::float32: return visit(float{});
    default: return visit(double{});
  }
  // clang-format on
}

inline std::size_t size_of(Number number) {
  return with_type(number, [](auto value) { return sizeof value; });
}

struct Arithmetic {
  Number number = Number::uint8;
  Reduction reduction = Reduction::sum;
  bool operator==(const Arithmetic&) const = default;
};

/// targets[t][i] = sources[0][i] op sources[1][i] op ..., from left to right, for each target t.
/// With several sources, a target may be one of them. Otherwise no arrays overlap.
struct Fold {
  static constexpr int max_sources = 16;
  static constexpr int max_targets = 3;

  std::size_t bytes = 0;  ///< Of each array.
  Arithmetic arithmetic;  ///< Not used with one source.
  /// Whether the first target goes past the caches, which saves reading it first.
  bool streams_first_target = false;
  /// Whether other cores have read the last target, and so hold it in their caches.
  bool shares_last_target = false;
  int source_count = 0;
  int target_count = 0;
  std::byte* targets[max_targets]{};  // plain arrays, since GPU kernels index them
  const std::byte* sources[max_sources]{};
};

/// Below this, starting a parallel region on the host costs more than it saves.
inline constexpr std::size_t least_parallel_bytes = 128 << 10;

/// Runs folds in order, in one kind of memory.
class FoldRunner {
 public:
  explicit FoldRunner(bool queues) : queues_{queues} {}
  FoldRunner(const FoldRunner&) = delete;
  FoldRunner& operator=(const FoldRunner&) = delete;
  virtual ~FoldRunner() = default;

  virtual void run(const Fold& fold) = 0;
  /// Whether run() may return early, and finish() has to be called before the targets are used.
  [[nodiscard]] bool queues() const { return queues_; }
  virtual void finish() {}

 private:
  bool queues_;
};

}  // namespace portolan::portable
