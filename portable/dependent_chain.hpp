#pragma once
// One thread doing arithmetic in which each instruction waits for the last.

#include <portolan/portable/arch/kernel_clock.hpp>

namespace portolan::portable {

/// What a step makes of x, with the operand c.
enum class Instruction {
  add,       ///< x + c
  multiply,  ///< x c
  fma,       ///< x c + c, rounded once
  divide,    ///< c / x: a divisor that never changed would be inverted once, outside the chain
  sqrt,      ///< the square root of x
};

inline constexpr int chain_block = 128;

template <class T>
struct DependentChain {
  struct Outcome {
    arch::Ticks elapsed;
    T x = 0;
  };

  Instruction instruction = Instruction::add;
  T start = 0;
  T even = 0;  ///< the operand of steps 0, 2, ...
  T odd = 0;
  int steps = 0;  ///< a multiple of `chain_block`

  /// For float and double. Fences.
  [[nodiscard]] Outcome run(const Space& space) const;
};

extern template struct DependentChain<float>;
extern template struct DependentChain<double>;

}  // namespace portolan::portable
