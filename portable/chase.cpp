#include <portolan/portable/chase.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

#include <portolan/portable/arch/optimiser.hpp>

namespace portolan::portable {
namespace {

/// The line at each position of a ring. It is a formula, so that any thread can evaluate it.
class Order {
 public:
  Order(const RingShape& shape, char* memory)
      : memory_{memory},
        line_bytes_{shape.line_bytes},
        lines_{shape.lines},
        stride_{shape.stride},
        lap_{shape.stride > 0 ? lines_ / std::gcd(lines_, stride_) : 0},
        mask_{std::bit_ceil(lines_) - 1},
        shift_{static_cast<int>(std::bit_width(mask_)) / 2 + 1} {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t lines() const { return lines_; }

  /// `position` is below twice the number of lines.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Link* at(std::uint64_t position) const {
    if (position >= lines_) position -= lines_;
    const std::uint64_t line =
        stride_ > 0 ? (position * stride_ + position / lap_) % lines_ : shuffled(position);
    return reinterpret_cast<Link*>(memory_ + line * line_bytes_);
  }

 private:
  /// Each step permutes the numbers up to the mask. Repeating them until the result is a line
  /// permutes the lines.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t shuffled(std::uint64_t x) const {
    do {
      for (int round = 0; round < 4; ++round) {
        x = (x * 0x9E3779B97F4A7C15 + 0x632BE59BD9B4E019) & mask_;
        x ^= x >> shift_;
      }
    } while (x >= lines_);
    return x;
  }

  char* memory_;
  std::uint64_t line_bytes_;
  std::uint64_t lines_;
  std::uint64_t stride_;
  std::uint64_t lap_;
  std::uint64_t mask_;
  int shift_;
};

void link_lines(const Space& space, const Order& order) {
  Kokkos::parallel_for(
      "portolan::link_ring", Range{space, 0, order.lines()}, KOKKOS_LAMBDA(std::size_t position) {
        *order.at(position) = {order.at(position + 1), position};
      });
}

/// One thread writes to every page first, so that the pages lie near the core that will chase.
void claim_pages(const Array<char>& memory) {
  if constexpr (!arch::on_gpu) {
    constexpr std::size_t smallest_page = 4096;
    for (std::size_t at = 0; at < memory.size(); at += smallest_page) memory.data()[at] = 0;
  }
}

void launch_chase(const Space& space, const Order& order, const Chase& chase,
                  ChaseOutcome* outcome) {
  using Policy = Kokkos::TeamPolicy<Space>;
  constexpr int helpers = arch::on_gpu ? 512 : 1;  // they share the chasing thread's caches
  const std::uint64_t warm = std::min<std::uint64_t>(chase.warm_lines, order.lines());
  const std::uint64_t from = chase.from % order.lines();
  const std::size_t blocks = chase.steps / chase_block;
  Kokkos::parallel_for(
      "portolan::chase", Policy{space, 1, helpers}, KOKKOS_LAMBDA(const Policy::member_type& team) {
        const Link* loaded = nullptr;
        for (std::uint64_t i = team.team_rank(); i < warm; i += helpers) {
          loaded = arch::load_cached(&order.at(from + order.lines() - warm + i)->next);
          // A GPU's assembler drops a load whose value nothing uses. No link is null.
          if (loaded == nullptr) outcome->position = 0;
        }
        team.team_barrier();
        if (team.team_rank() != 0) return;
        const Link* link = order.at(from);
        const arch::Ticks start = arch::read_clock();
        for (std::size_t block = 0; block < blocks; ++block) {
          PORTOLAN_UNROLL_ON_GPU(chase_block)
          for (std::size_t step = 0; step < chase_block; ++step)
            link = arch::load_cached(&link->next);
        }
        *outcome = {arch::read_clock() - start, link->position};
      });
}

}  // namespace

Ring::Ring(const Space& space, const RingShape& shape)
    : shape_{shape},
      memory_{"portolan::ring", shape.lines * shape.line_bytes, shape.pages},
      outcome_{"portolan::chase outcome"} {
  claim_pages(memory_);
  link_lines(space, Order{shape_, memory_.data()});
}

ChaseOutcome Ring::chase(const Space& space, const Chase& chase) const {
  launch_chase(space, Order{shape_, memory_.data()}, chase, outcome_.data());
  ChaseOutcome outcome;
  Kokkos::deep_copy(outcome, outcome_);
  return outcome;
}

}  // namespace portolan::portable
