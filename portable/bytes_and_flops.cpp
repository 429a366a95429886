#include <portolan/portable/bytes_and_flops.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <type_traits>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/arch/pack.hpp>

namespace portolan::portable {
namespace {

using Policy = Kokkos::TeamPolicy<Space>;
using Team = Policy::member_type;

using arch::scratch_level;

/// The packs that a CPU thread works on at once: as many as its registers hold, since a few
/// chains alone cannot fill its pipelines. A GPU hides latency with other threads.
constexpr int packs_at_once(int chains) {
  const int fit = (arch::host_vector_registers - 2) / (chains + 1);
  return arch::on_gpu ? 1 : static_cast<int>(std::bit_floor(static_cast<unsigned>(fit)));
}

template <class T, int Chains>
struct Kernel {
  static constexpr int lanes = arch::pack_lanes<T>;
  static constexpr int packs = packs_at_once(Chains);

  BytesAndFlopsShape shape;
  const T* a;
  const T* b;
  T* c;

  template <class P>
  KOKKOS_FORCEINLINE_FUNCTION static P step(const P& x, const P& factor) {
    // Integer algebra is exact, so a compiler would turn x + b x into (1 + b) x.
    if constexpr (std::is_integral_v<T>) {
      return x + arch::opaque(factor * x);
    } else {
      return x + factor * x;
    }
  }

  /// Does `Packs` packs of `Lanes` columns, from element `at` on.
  template <int Lanes, int Packs, bool Dense>
  KOKKOS_FORCEINLINE_FUNCTION void work(std::size_t at) const {
    using P = arch::Pack<T, Lanes>;
    const std::size_t stride = Dense ? 1 : shape.stride;
    P x[Packs][Chains];
    P factor[Packs];
    PORTOLAN_UNROLL(8)
    for (int p = 0; p < Packs; ++p) {
      const std::size_t i = at + stride * p * Lanes;
      x[p][0] = Dense ? arch::load<P>(a + i) : arch::gather<P>(a + i, stride);
      factor[p] = Dense ? arch::load<P>(b + i) : arch::gather<P>(b + i, stride);
      PORTOLAN_UNROLL(8)
      for (int u = 1; u < Chains; ++u) x[p][u] = BytesAndFlops<T>::chain_offset + x[p][u - 1];
    }
    PORTOLAN_UNROLL_ON_GPU((Lanes == 1 ? 32 : 4))
    for (int f = 0; f < shape.steps; ++f) {
      PORTOLAN_UNROLL(8)
      for (int p = 0; p < Packs; ++p) {
        PORTOLAN_UNROLL(8)
        for (int u = 0; u < Chains; ++u) x[p][u] = step(x[p][u], factor[p]);
      }
    }
    PORTOLAN_UNROLL(8)
    for (int p = 0; p < Packs; ++p) {
      PORTOLAN_UNROLL(8)
      for (int u = 1; u < Chains; ++u) x[p][0] = x[p][0] + x[p][u];
      T* to = c + at + stride * p * Lanes;
      if constexpr (Dense) {
        arch::store_whole(to, x[p][0]);
      } else {
        arch::scatter(to, stride, x[p][0]);
      }
    }
  }

  /// Does as many whole blocks of the team's row as fit from `column` on, and returns the column
  /// after them. Threads take the blocks in turn.
  template <int Lanes, int Packs, bool Dense>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t blocks(const Team& team, std::int64_t column) const {
    constexpr std::int64_t width = std::int64_t{Lanes} * Packs;
    const std::int64_t end = column + (shape.columns - column) / width * width;
    const std::size_t row = team.league_rank() * shape.pitch();
    const std::int64_t round = team.team_size() * width;
    for (column += team.team_rank() * width; column < end; column += round) {
      work<Lanes, Packs, Dense>(row + column * (Dense ? 1 : shape.stride));
    }
    return end;
  }

  /// Does what is left of a row after its widest packs, in packs that halve.
  template <int Lanes, bool Dense>
  KOKKOS_FORCEINLINE_FUNCTION void finish(std::size_t row, std::int64_t column) const {
    if ((shape.columns & Lanes) != 0)
      work<Lanes, 1, Dense>(row + column * (Dense ? 1 : shape.stride));
    if constexpr (Lanes > 1) finish<Lanes / 2, Dense>(row, column + (shape.columns & Lanes));
  }

  template <int Lanes, bool Dense>
  KOKKOS_FORCEINLINE_FUNCTION void pass(const Team& team) const {
    std::int64_t done = 0;
    if constexpr (arch::on_gpu) {
      // A GPU gains from packs only in moving bytes, and only if they leave no thread idle.
      const bool packs_pay = shape.columns / Lanes >= team.team_size() && shape.steps < 128;
      if (shape.stride == 1 && packs_pay) done = blocks<Lanes, packs, true>(team, done);
      blocks<1, 1, false>(team, done);
    } else {
      if (shape.columns >= Lanes) {
        if constexpr (Dense) done = blocks<Lanes, packs, true>(team, done);
        done = blocks<Lanes, 1, Dense>(team, done);
      }
      if (team.team_rank() == 0) finish<Lanes / 2, Dense>(team.league_rank() * shape.pitch(), done);
    }
  }

  template <int Lanes, bool Dense>
  KOKKOS_FORCEINLINE_FUNCTION void passes(const Team& team) const {
    const Kernel copy = *this;  // which stores through `c` cannot change
    for (std::int64_t r = 0; r < shape.passes; ++r) {
      copy.template pass<Lanes, Dense>(team);
      arch::forget_memory();
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    // A CPU chooses outside the passes, which spares a short dense row the setting up of gathers.
    // Wide gathers take more addresses than it has registers, and pay only with much arithmetic.
    if constexpr (!arch::on_gpu) {
      constexpr int narrow = std::min(lanes, 4);
      if (shape.stride > 1 && shape.steps < 16 / Chains) return passes<narrow, false>(team);
      if (shape.stride > 1) return passes<lanes, false>(team);
    }
    passes<lanes, true>(team);
  }
};

/// Calls `use(kernel)` with the kernel for the shape's number of chains.
template <class T, int Chains = 1, class Use>
auto with_kernel(const BytesAndFlopsShape& shape, const T* a, const T* b, T* c, const Use& use) {
  if constexpr (Chains < max_chains) {
    if (shape.chains > Chains) return with_kernel<T, Chains + 1>(shape, a, b, c, use);
  }
  if (shape.chains != Chains) throw std::invalid_argument{"the chains must number 1 to 8"};
  return use(Kernel<T, Chains>{shape, a, b, c});
}

Policy policy(const Space& space, const BytesAndFlopsShape& shape, int team_size) {
  Policy teams{space, shape.rows, team_size};
  teams.set_scratch_size(scratch_level, Kokkos::PerTeam(shape.scratch_bytes));
  return teams;
}

template <class T, int Chains>
PORTOLAN_KEEPS_ITS_NAME void launch(const Space& space, const Kernel<T, Chains>& kernel) {
  Kokkos::parallel_for("portolan::bytes_and_flops",
                       policy(space, kernel.shape, kernel.shape.team_size), kernel);
}

}  // namespace

int max_scratch_bytes() { return Policy::scratch_size_max(scratch_level); }

template <class T>
void BytesAndFlops<T>::run(const Space& space, const BytesAndFlopsShape& shape, const Array<T>& a,
                           const Array<T>& b, const Array<T>& c) {
  if (std::min({a.size(), b.size(), c.size()}) < shape.elements()) {
    throw std::invalid_argument{"the arrays are smaller than the shape"};
  }
  with_kernel(shape, a.data(), b.data(), c.data(),
              [&](const auto& kernel) { launch(space, kernel); });
}

template <class T>
int BytesAndFlops<T>::max_team_size(const Space& space, const BytesAndFlopsShape& shape) {
  return with_kernel<T>(shape, nullptr, nullptr, nullptr, [&](const auto& kernel) {
    return policy(space, shape, 1).team_size_max(kernel, Kokkos::ParallelForTag{});
  });
}

template struct BytesAndFlops<float>;
template struct BytesAndFlops<double>;
template struct BytesAndFlops<std::uint32_t>;
template struct BytesAndFlops<std::uint64_t>;

}  // namespace portolan::portable
