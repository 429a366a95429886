// Kernels that seem to do work which compilers remove, and honest twins. They are compiled as the
// real kernels are, and never run.

#include <cstdint>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/array.hpp>

namespace portolan::test {

namespace arch = portable::arch;

enum class Flaw { none, equal_chains, times_zero, same_element, narrow };

/// Three chains of multiply-adds on each pack of a, with factors from b.
template <class T, Flaw Kind>
struct Foldable {
  static constexpr int lanes = Kind == Flaw::narrow ? 8 / sizeof(T) : arch::pack_lanes<T>;
  using Pack = arch::Pack<T, lanes>;

  const T* __restrict a;
  const T* __restrict b;
  T* __restrict c;
  int packs;
  int steps;

  KOKKOS_FORCEINLINE_FUNCTION static Pack step(const Pack& x, const Pack& factor) {
    if constexpr (Kind == Flaw::times_zero) return factor * (T{0} * x);
    return factor + factor * x;
  }

  KOKKOS_FUNCTION void operator()(std::size_t /*thread*/) const {
    const Pack only_factor = arch::load<Pack>(b);
    for (std::ptrdiff_t i = 0; i < packs; ++i) {
      const Pack factor =
          Kind == Flaw::same_element ? only_factor : arch::load<Pack>(b + i * lanes);
      Pack x = arch::load<Pack>(a + i * lanes);
      Pack y = Kind == Flaw::equal_chains ? x : T{1} + x;
      Pack z = Kind == Flaw::equal_chains ? x : T{2} + x;
      for (int s = 0; s < steps; ++s) {
        x = step(x, factor);
        y = step(y, factor);
        z = step(z, factor);
      }
      arch::store(c + i * lanes, x + y + z);
    }
  }
};

template <class T, Flaw Kind>
void launch(const Foldable<T, Kind>& kernel) {
  Kokkos::parallel_for(portable::Range{0, 1}, kernel);
}

template void launch(const Foldable<float, Flaw::none>&);
template void launch(const Foldable<float, Flaw::equal_chains>&);
template void launch(const Foldable<float, Flaw::same_element>&);
template void launch(const Foldable<float, Flaw::narrow>&);
template void launch(const Foldable<std::uint32_t, Flaw::times_zero>&);

}  // namespace portolan::test
