#pragma once
// Pointer chasing: one thread follows a ring through memory, each load waiting for the last.

#include <cstddef>
#include <cstdint>

#include <portolan/portable/arch/kernel_clock.hpp>
#include <portolan/portable/array.hpp>

namespace portolan::portable {

/// What starts each cache line of a ring.
struct Link {
  const Link* next;
  std::uint64_t position;  ///< along the ring, from 0
};

struct RingShape {
  std::size_t lines = 1;
  std::size_t line_bytes = 64;
  /// Lines from one position to the next, or 0 for a random order. Where that stride would return
  /// to its start early, the ring moves on by one line.
  std::size_t stride = 0;
  Pages pages = Pages::huge;
};

struct Chase {
  std::uint64_t from = 0;  ///< the position to start at
  std::size_t steps = 0;   ///< a multiple of `chase_block`
  /// The positions just before `from` that are loaded first, untimed, in ring order. They leave the
  /// caches as if the thread had been going round all along; a GPU empties L1 at each launch.
  std::size_t warm_lines = 0;
};

/// A prime, so that a whole number of blocks need not end where it began on a ring of 2^n lines.
inline constexpr std::size_t chase_block = 31;

struct ChaseOutcome {
  arch::Ticks elapsed;
  std::uint64_t position = 0;  ///< that the last line reached holds
};

/// One cycle through all lines of an array.
class Ring {
 public:
  /// Links the lines in parallel. Does not fence.
  Ring(const Space& space, const RingShape& shape);

  [[nodiscard]] const RingShape& shape() const { return shape_; }
  [[nodiscard]] const Array<char>& memory() const { return memory_; }

  /// Fences.
  [[nodiscard]] ChaseOutcome chase(const Space& space, const Chase& chase) const;

 private:
  RingShape shape_;
  Array<char> memory_;
  Kokkos::View<ChaseOutcome, Memory> outcome_;
};

}  // namespace portolan::portable
