#include <portolan/portable/stream.hpp>

#include <numeric>
#include <stdexcept>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/arch/pack.hpp>
#include <portolan/portable/arch/sweep.hpp>

namespace portolan::portable {
namespace {

using arch::Pack;

/// The inputs of a kernel, a pack at a time. A load that a formula leaves out does not happen.
template <class T>
struct Inputs {
  const T* b_data;
  const T* c_data;
  T s;

  KOKKOS_FORCEINLINE_FUNCTION Pack<T> b(std::size_t i) const {
    return arch::load<Pack<T>>(b_data + i * arch::pack_lanes<T>);
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack<T> c(std::size_t i) const {
    return arch::load<Pack<T>>(c_data + i * arch::pack_lanes<T>);
  }
};

/// Stores `formula(i)` as pack i of `a`.
template <class T, Stores Kind, class Formula>
struct Assign {
  static constexpr bool sums = false;

  T* a;
  Formula formula;

  template <class Walk>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Walk& walk) const {
    const auto [to, value] = *this;  // copies, which stores through `a` cannot change
    for (std::int64_t pass = 0; pass < walk.passes; ++pass) {
      Walk cursor = walk;
      PORTOLAN_UNROLL(4)
      for (std::size_t left = walk.length; left > 0; --left) {
        const std::size_t i = cursor.next();
        if constexpr (Kind == Stores::streaming) {
          arch::store_streaming(to + i * arch::pack_lanes<T>, value(i));
        } else {
          // Without `opaque`, a copy would become a call of memcpy, which picks its own stores.
          arch::store(to + i * arch::pack_lanes<T>, arch::opaque(value(i)));
        }
      }
      arch::forget_memory();
    }
    if constexpr (Kind == Stores::streaming) arch::finish_streaming();
  }
};

/// Sums all lanes of every `formula(i)`.
template <class T, class Formula>
struct Accumulate {
  static constexpr bool sums = true;
  /// Enough running sums to hide a CPU's addition latency.
  static constexpr int ways = arch::on_gpu ? 1 : 8;
  /// Repeated passes move their sums into a double this often, before a float has lost digits.
  static constexpr std::size_t terms_per_sum = 4096;

  Formula formula;

  template <class Walk>
  KOKKOS_FORCEINLINE_FUNCTION double sum_passes(const Walk& walk, std::int64_t passes) const {
    Pack<T> running[ways]{};
    for (std::int64_t pass = 0; pass < passes; ++pass) {
      Walk cursor = walk;
      PORTOLAN_UNROLL_ON_GPU(4)
      for (auto groups = walk.length / ways; groups > 0; --groups) {
        PORTOLAN_UNROLL(8)
        for (auto& sum : running) sum = sum + formula(cursor.next());
      }
      for (auto rest = walk.length % ways; rest > 0; --rest) {
        running[0] = running[0] + formula(cursor.next());
      }
      arch::forget_memory();
    }
    PORTOLAN_UNROLL(8)
    for (int way = 1; way < ways; ++way) running[0] = running[0] + running[way];
    double sum = running[0][0];
    for (int lane = 1; lane < arch::pack_lanes<T>; ++lane) sum += running[0][lane];
    return sum;
  }

  template <class Walk>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Walk& walk) const {
    if (walk.passes == 1) return sum_passes(walk, 1);
    const auto together = static_cast<std::int64_t>(terms_per_sum / (walk.length + 1)) + 1;
    double sum = 0;
    for (std::int64_t left = walk.passes; left > 0; left -= together) {
      sum += sum_passes(walk, left < together ? left : together);
    }
    return sum;
  }
};

template <class T>
Inputs<T> inputs(const StreamOperands<T>& operands) {
  return {operands.b.data(), operands.c.data(), operands.s};
}

/// The sweep of a kernel that uses the arrays `b` and `others`.
template <class T>
arch::Sweep sweep_over(const StreamOperands<T>& operands,
                       std::initializer_list<const Array<T>*> others,
                       const StreamOptions& options) {
  const std::size_t size = operands.b.size();
  for (const Array<T>* other : others) {
    if (other->size() != size) throw std::invalid_argument{"STREAM arrays differ in size"};
  }
  if (size * sizeof(T) % stream_block_bytes != 0) {
    throw std::invalid_argument{"STREAM arrays must be a multiple of 64 bytes"};
  }
  return {.items = size / arch::pack_lanes<T>,
          .passes = options.passes,
          .bytes = (others.size() + 1) * size * sizeof(T),
          .total = operands.total.data()};
}

template <class T, class Formula>
void assign(const char* label, const Space& space, const StreamOperands<T>& operands,
            std::initializer_list<const Array<T>*> others, const StreamOptions& options,
            const Formula& formula) {
  const arch::Sweep sweep = sweep_over(operands, others, options);
  T* const a = operands.a.data();
  if constexpr (!arch::on_gpu) {
    if (options.stores == Stores::streaming) {
      return arch::run_sweep(label, space, sweep,
                             Assign<T, Stores::streaming, Formula>{a, formula});
    }
  }
  arch::run_sweep(label, space, sweep, Assign<T, Stores::cached, Formula>{a, formula});
}

template <class T, class Formula>
void accumulate(const char* label, const Space& space, const StreamOperands<T>& operands,
                std::initializer_list<const Array<T>*> others, const StreamOptions& options,
                const Formula& formula) {
  arch::run_sweep(label, space, sweep_over(operands, others, options),
                  Accumulate<T, Formula>{formula});
}

}  // namespace

Total::Total()
    : parts_{"portolan::Total", std::size_t{arch::total_parts} * arch::total_part_stride} {}

double Total::value() const {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, parts_);
  return std::accumulate(host.data(), host.data() + host.size(), 0.0);
}

template <class T>
void Stream<T>::copy(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  assign(
      "portolan::copy", space, operands, {&operands.a}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.b(i); });
}

template <class T>
void Stream<T>::scale(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  assign(
      "portolan::scale", space, operands, {&operands.a}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.s * in.b(i); });
}

template <class T>
void Stream<T>::add(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  assign(
      "portolan::add", space, operands, {&operands.a, &operands.c}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.b(i) + in.c(i); });
}

template <class T>
void Stream<T>::triad(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  assign(
      "portolan::triad", space, operands, {&operands.a, &operands.c}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.b(i) + in.s * in.c(i); });
}

template <class T>
void Stream<T>::dot(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  accumulate(
      "portolan::dot", space, operands, {&operands.c}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.b(i) * in.c(i); });
}

template <class T>
void Stream<T>::read(const Space& space, const Operands& operands, const StreamOptions& options) {
  const auto in = inputs(operands);
  accumulate(
      "portolan::read", space, operands, {}, options,
      KOKKOS_LAMBDA(std::size_t i) { return in.b(i); });
}

template struct Stream<float>;
template struct Stream<double>;

}  // namespace portolan::portable
