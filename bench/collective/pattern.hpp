#pragma once
// Data for collectives that differs by rank, place and round, and is quick to write and to check.

#include <cstddef>

#include <portolan/comm/transport/buffer.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::bench {

/// Elements where kernels run, `stride` apart.
struct Elements {
  std::byte* data = nullptr;
  std::size_t count = 0;
  std::size_t stride = 1;
};

/// Each rank has a table of random numbers, which repeats along its blocks. Its length is prime, so
/// data that lands some chunks off does not match. A further table holds the reduction of them all,
/// which is exact in any order.
class Pattern {
 public:
  Pattern(portable::Arithmetic arithmetic, int ranks);

  /// Stands for the reduction where a rank is asked for.
  [[nodiscard]] int all_ranks() const { return ranks_; }

  /// Moves all elements on to other numbers.
  void next_round() { ++round_; }

  /// Queues writing block number `block` of the input of `rank`.
  void fill(Elements elements, int rank, int block) const;
  /// The elements that are not what `fill` would write.
  [[nodiscard]] std::size_t count_wrong(Elements elements, int rank, int block) const;

 private:
  template <class Visit>
  auto with_walk(Elements elements, int rank, int block, Visit visit) const;

  std::size_t element_bytes_;
  int ranks_;
  std::size_t round_ = 0;
  comm::transport::Buffer tables_;
};

}  // namespace portolan::bench
