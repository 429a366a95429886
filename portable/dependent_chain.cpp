#include <portolan/portable/dependent_chain.hpp>

#include <cmath>

#include <portolan/portable/arch/optimiser.hpp>
#include <portolan/portable/array.hpp>

namespace portolan::portable {
namespace {

template <class T>
struct Kernel {
  using Outcome = typename DependentChain<T>::Outcome;

  DependentChain<T> chain;
  Outcome* outcome;

  template <Instruction Which>
  KOKKOS_FORCEINLINE_FUNCTION static T step(T x, T c) {
    if (Which == Instruction::add) return x + c;
    if (Which == Instruction::multiply) return x * c;
    if (Which == Instruction::fma) return std::fma(x, c, c);
    return Which == Instruction::divide ? c / x : std::sqrt(x);
  }

  template <Instruction Which>
  KOKKOS_FORCEINLINE_FUNCTION void time() const {
    const T even = arch::opaque(chain.even);
    const T odd = arch::opaque(chain.odd);
    const arch::Ticks start = arch::read_clock();
    T x = arch::opaque(chain.start);
    for (int block = 0; block < chain.steps / chain_block; ++block) {
      PORTOLAN_UNROLL_ON_GPU(64)
      for (int pair = 0; pair < chain_block / 2; ++pair) x = step<Which>(step<Which>(x, even), odd);
    }
    x = arch::opaque(x);
    *outcome = {arch::read_clock() - start, x};
  }

  KOKKOS_FUNCTION void operator()(std::size_t /*thread*/) const {
    switch (chain.instruction) {
      case Instruction::add:
        return time<Instruction::add>();
      case Instruction::multiply:
        return time<Instruction::multiply>();
      case Instruction::fma:
        return time<Instruction::fma>();
      case Instruction::divide:
        return time<Instruction::divide>();
      case Instruction::sqrt:
        return time<Instruction::sqrt>();
    }
  }
};

}  // namespace

template <class T>
auto DependentChain<T>::run(const Space& space) const -> Outcome {
  const Kokkos::View<Outcome, Memory> stored{"portolan::chain outcome"};
  Kokkos::parallel_for("portolan::dependent_chain", Range{space, 0, 1},
                       Kernel<T>{*this, stored.data()});
  Outcome outcome;
  Kokkos::deep_copy(outcome, stored);
  return outcome;
}

template struct DependentChain<float>;
template struct DependentChain<double>;

}  // namespace portolan::portable
