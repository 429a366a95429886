#include <portolan/bench/compute/instruction_latency.hpp>

#include <array>
#include <cmath>

#include <portolan/bench/compute/compute.hpp>
#include <portolan/bench/harness/element_type.hpp>

namespace portolan::bench {
namespace {

using portable::Instruction;

constexpr int steps = 32768;

struct Recipe {
  const char* name;
  Instruction instruction;
  double even;
  double odd;
};

/// The operands keep x drifting, so that its last value tells how many steps were made. Square
/// roots settle instead, just below 1, where every bit of the significand is set.
constexpr std::array recipes{Recipe{"add", Instruction::add, 0.37, -0.11},
                             Recipe{"multiply", Instruction::multiply, 1.3, 0.7693},
                             Recipe{"fma", Instruction::fma, 1.3, 0.7693},
                             Recipe{"divide", Instruction::divide, 1.3, 1.3001},
                             Recipe{"sqrt", Instruction::sqrt, 0, 0}};

template <class T>
T reference(const portable::DependentChain<T>& chain) {
  T x = chain.start;
  for (int step = 0; step < chain.steps; ++step) {
    const T c = step % 2 == 0 ? chain.even : chain.odd;
    const std::array outcomes{x + c, x * c, std::fma(x, c, c), c / x, std::sqrt(x)};
    x = outcomes.at(static_cast<std::size_t>(chain.instruction));
  }
  return x;
}

}  // namespace

template <class T>
void measure_instruction_latency(State& state, const ChainKernel<T>& kernel) {
  portable::DependentChain<T> chain;
  for (const Recipe& recipe : recipes) {
    if (recipe.name != state.get<std::string>("op")) continue;
    chain = {recipe.instruction, static_cast<T>(0.3), static_cast<T>(recipe.even),
             static_cast<T>(recipe.odd), steps};
  }
  const T expected = reference(chain);
  portable::arch::Ticks last;
  state.takes_steps(1);
  state.measure_rounds(
      [&](Stopwatch& watch) {
        const auto outcome = kernel(chain);
        last = outcome.elapsed;
        watch.add(1e-9 * static_cast<double>(last.nanoseconds));
        state.verify(outcome.x == expected && std::isnormal(expected) ? 0 : 1);
      },
      steps);
  state.metric("cycles", state.seconds() * portable::arch::clock_hz(last), "cycles");
}

template void measure_instruction_latency<float>(State&, const ChainKernel<float>&);
template void measure_instruction_latency<double>(State&, const ChainKernel<double>&);

void add_instruction_latency(Registry& registry) {
  Axis op{.name = "op", .kind = Axis::Kind::choice, .help = "the instruction"};
  for (const Recipe& recipe : recipes) op.choices.emplace_back(recipe.name);
  const auto run = [](State& state) {
    with_float_type(state.get<std::string>("type"), [&](auto zero) {
      measure_instruction_latency<decltype(zero)>(
          state, [](const auto& chain) { return chain.run(portable::Space{}); });
    });
  };
  registry.add({.name = "compute/instruction_latency",
                .summary = "one instruction that waits for the last",
                .axes = {float_type_axis(), op},
                .run = run,
                .scope = Scope::one_rank,
                .survey = {Sweep{}}});
}

}  // namespace portolan::bench
