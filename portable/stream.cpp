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
  T* a;
  Formula formula;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const arch::Walk& walk) const {
    const auto [to, value] = *this;  // copies, which stores through `a` cannot change
    for (std::int64_t pass = 0; pass < walk.passes; ++pass) {
      arch::Walk cursor = walk;
      PORTOLAN_UNROLL(4)
      for (std::size_t visit = 0; visit < walk.length; ++visit) {
        const std::size_t i = cursor.next();
        // Without `opaque`, a copy would become a call of memcpy, whose stores are its own choice.
        if constexpr (Kind == Stores::streaming) {
          arch::store_streaming(to + i * arch::pack_lanes<T>, value(i));
        } else {
          arch::store(to + i * arch::pack_lanes<T>, arch::opaque(value(i)));
        }
      }
      arch::forget_memory();
    }
    if constexpr (Kind == Stores::streaming) arch::finish_streaming();
  }
};

/// Adds all lanes of every `formula(i)` to a Total.
template <class T, class Formula>
struct Accumulate {
  /// Enough sums to hide a CPU's addition latency, or loads in flight for a GPU thread.
  static constexpr int ways = arch::on_gpu ? 2 : 8;
  /// Sums move into a double after about this many terms, before a float has lost many digits.
  static constexpr std::size_t terms_per_sum = 4096;

  double* total;
  Formula formula;

  KOKKOS_FORCEINLINE_FUNCTION double sum_passes(const arch::Walk& walk, std::int64_t passes) const {
    Pack<T> sums[ways]{};
    for (std::int64_t pass = 0; pass < passes; ++pass) {
      arch::Walk cursor = walk;
      for (std::size_t group = 0; group < walk.length / ways; ++group) {
        PORTOLAN_UNROLL(8)
        for (auto& sum : sums) sum = sum + formula(cursor.next());
      }
      for (std::size_t rest = 0; rest < walk.length % ways; ++rest) {
        sums[0] = sums[0] + formula(cursor.next());
      }
      arch::forget_memory();
    }
    PORTOLAN_UNROLL(8)
    for (int way = 1; way < ways; ++way) sums[0] = sums[0] + sums[way];
    double sum = 0;
    for (int lane = 0; lane < arch::pack_lanes<T>; ++lane) sum += sums[0][lane];
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const arch::Walk& walk) const {
    const std::int64_t together =
        walk.passes == 1 ? 1 : static_cast<std::int64_t>(terms_per_sum / (walk.length + 1)) + 1;
    double sum = 0;
    for (std::int64_t left = walk.passes; left > 0; left -= together) {
      sum += sum_passes(walk, left < together ? left : together);
    }
    arch::add_up(total + std::ptrdiff_t{walk.team % Total::parts} * Total::part_stride, sum);
  }
};

template <class T>
Inputs<T> inputs(const StreamOperands<T>& operands) {
  return {operands.b.data(), operands.c.data(), operands.s};
}

/// The packs in each array that a kernel uses: `b`, and `others`.
template <class T>
std::size_t count_packs(const Array<T>& b, std::initializer_list<const Array<T>*> others) {
  for (const Array<T>* other : others) {
    if (other->size() != b.size()) throw std::invalid_argument{"STREAM arrays differ in size"};
  }
  if (b.size() * sizeof(T) % stream_block_bytes != 0) {
    throw std::invalid_argument{"STREAM arrays must be a multiple of 64 bytes"};
  }
  return b.size() / arch::pack_lanes<T>;
}

template <class T, class Formula>
void assign(const char* label, const Space& space, const StreamOperands<T>& operands,
            std::initializer_list<const Array<T>*> others, const StreamOptions& options,
            const Formula& formula) {
  const std::size_t packs = count_packs(operands.b, others);
  const auto launch = [&](const auto& body) {
    arch::sweep(label, space, packs, options.passes, (others.size() + 1) * packs * sizeof(Pack<T>),
                arch::Access::write, body);
  };
  if constexpr (!arch::on_gpu) {
    if (options.stores == Stores::streaming) {
      return launch(Assign<T, Stores::streaming, Formula>{operands.a.data(), formula});
    }
  }
  launch(Assign<T, Stores::cached, Formula>{operands.a.data(), formula});
}

template <class T, class Formula>
void accumulate(const char* label, const Space& space, const StreamOperands<T>& operands,
                std::initializer_list<const Array<T>*> others, const StreamOptions& options,
                const Formula& formula) {
  const std::size_t packs = count_packs(operands.b, others);
  arch::sweep(label, space, packs, options.passes, (others.size() + 1) * packs * sizeof(Pack<T>),
              arch::Access::read, Accumulate<T, Formula>{operands.total.data(), formula});
}

}  // namespace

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
