#include <portolan/portable/arch/cpu_clock.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

namespace portolan::portable::arch {

double measure_cpu_clock() {
  constexpr int trials = 8;  // the fastest is the one that nothing interrupted
  constexpr int blocks = 2048;
  constexpr int block = 64;
  // Some cores fold the addition of a constant away, so the addend is a register too.
  std::uint64_t sum = 1;
  std::uint64_t addend = 3;
  asm volatile("" : "+r"(addend));
  const auto add = [&](int /*step*/) {
    sum += addend;
    asm volatile("" : "+r"(sum));
  };
  double fastest = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < blocks; ++i) {
      [&]<int... step>(std::integer_sequence<int, step...>) {
        (add(step), ...);
      }(std::make_integer_sequence<int, block>{});
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    fastest = std::max(fastest, blocks * block / took.count());
  }
  return fastest;
}

}  // namespace portolan::portable::arch
