#include <portolan/bench/compute/workload.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace portolan::bench {
namespace {

using portable::Array;
using Shape = portable::BytesAndFlopsShape;
using Teams = Kokkos::TeamPolicy<portable::Space>;

/// The inputs repeat with this period, a prime, so the reference costs little at any size.
constexpr int period = 61;

template <class T>
struct Cycle {
  T values[period];
};

/// No result is negative, and an integer one has this value by chance alone.
template <class T>
constexpr T poison = static_cast<T>(-1);

template <class T>
T input_a(int phase) {
  if constexpr (std::is_floating_point_v<T>) {
    return 1 + static_cast<T>(phase) / period;
  } else {
    return static_cast<T>(0x9E3779B97F4A7C15 * (phase + 1));
  }
}

/// A chain grows by 1 + b a step. With |b| below 1 / steps it stays within a factor of e of its
/// start; with 1 + b odd, an integer chain never sinks to zero.
template <class T>
T input_b(int phase, int steps) {
  if constexpr (std::is_floating_point_v<T>) {
    const T size = (1 + static_cast<T>(phase) / period) / 3 / static_cast<T>(std::max(steps, 1));
    return phase % 2 == 0 ? size : -size;
  } else {
    return static_cast<T>(0xD1B54A32D192ED03 * (phase + 1)) * 8 + 2;
  }
}

/// A compiler may round `x + b * x` once or twice.
enum class Rounding { once, twice };

template <class T>
T reference_step(T x, T b, Rounding rounding) {
  if constexpr (std::is_floating_point_v<T>) {
    if (rounding == Rounding::once) return std::fma(b, x, x);
  }
  const volatile T product = b * x;
  return x + product;
}

template <class T>
T reference(int phase, const Shape& shape, Rounding rounding) {
  const T b = input_b<T>(phase, shape.steps);
  T start = input_a<T>(phase);
  T sum = 0;
  for (int chain = 0; chain < shape.chains; ++chain) {
    T x = start;
    for (int step = 0; step < shape.steps; ++step) x = reference_step(x, b, rounding);
    sum += x;
    start += portable::BytesAndFlops<T>::chain_offset;
  }
  return sum;
}

/// `value(phase)` for the phases that the shape has.
template <class T, class Formula>
Cycle<T> tabulate(const Shape& shape, const Formula& value) {
  Cycle<T> cycle{};
  for (int phase = 0; phase < std::min<std::int64_t>(period, shape.rows * shape.columns); ++phase) {
    cycle.values[phase] = value(phase);
  }
  return cycle;
}

enum class Visit { write, compare };

/// Writes the cycle along the columns and poison between them, or counts the elements that differ
/// from that. Teams take rows as the kernel's do, so a CPU's pages land where they are used.
template <class T>
std::size_t visit(Visit what, const Shape& shape, const Array<T>& array, const Cycle<T>& cycle) {
  T* const data = array.data();
  const T between = poison<T>;
  const std::int64_t pitch = static_cast<std::int64_t>(shape.pitch());
  std::size_t wrong = 0;
  Kokkos::parallel_reduce(
      "portolan::visit_rows", Teams{shape.rows, portable::arch::on_gpu ? 256 : 1},
      KOKKOS_LAMBDA(const Teams::member_type& team, std::size_t& sum) {
        const std::int64_t row = team.league_rank();
        for (std::int64_t k = team.team_rank(); k < shape.columns; k += team.team_size()) {
          T* const column = data + row * pitch + k * shape.stride;
          for (int gap = 0; gap < shape.stride; ++gap) {
            const T value = gap == 0 ? cycle.values[(row * shape.columns + k) % period] : between;
            if (what == Visit::write) {
              column[gap] = value;
            } else if (column[gap] != value) {
              ++sum;
            }
          }
        }
      },
      wrong);
  return wrong;
}

double cells(const Shape& shape) {
  return static_cast<double>(shape.rows) * static_cast<double>(shape.columns);
}

}  // namespace

template <class T>
double Workload<T>::footprint(const Shape& shape) {
  return 3.0 * shape.rows * static_cast<double>(shape.pitch()) * sizeof(T);
}

template <class T>
double Workload<T>::bytes(const Shape& shape) {
  return 3 * cells(shape) * static_cast<double>(shape.passes) * sizeof(T);
}

template <class T>
double Workload<T>::operations(const Shape& shape) {
  return cells(shape) * static_cast<double>(shape.passes) *
         (2.0 * shape.steps * shape.chains + 2 * (shape.chains - 1));
}

template <class T>
Workload<T>::Workload(const Shape& shape, Kernel kernel)
    : shape_{shape},
      kernel_{std::move(kernel)},
      a_{"a", shape.elements()},
      b_{"b", shape.elements()},
      c_{"c", shape.elements()} {
  const auto b_of = [&](int phase) { return input_b<T>(phase, shape.steps); };
  visit(Visit::write, shape, a_, tabulate<T>(shape, input_a<T>));
  visit(Visit::write, shape, b_, tabulate<T>(shape, b_of));
  visit(Visit::write, shape, c_, tabulate<T>(shape, [](int) { return poison<T>; }));
}

template <class T>
void Workload<T>::launch(std::int64_t times) const {
  Shape repeated = shape_;
  repeated.passes *= times;
  kernel_(portable::Space{}, repeated, a_, b_, c_);
}

template <class T>
std::size_t Workload<T>::count_wrong() const {
  const auto wrong_if = [this](Rounding rounding) {
    const auto expected = [&](int phase) { return reference<T>(phase, shape_, rounding); };
    return visit(Visit::compare, shape_, c_, tabulate<T>(shape_, expected));
  };
  const std::size_t wrong = wrong_if(Rounding::once);
  return wrong == 0 ? 0 : std::min(wrong, wrong_if(Rounding::twice));
}

template class Workload<float>;
template class Workload<double>;
template class Workload<std::uint32_t>;
template class Workload<std::uint64_t>;

}  // namespace portolan::bench
