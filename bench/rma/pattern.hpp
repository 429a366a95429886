#pragma once
// Who talks to whom. Groups, window sizes, displacements, bytes moved and the expected contents
// all derive from a pattern.

#include <vector>

namespace portolan::bench::rma {

/// One operation, between a buffer of its own at `origin` and a slot of `target`'s window.
struct Transfer {
  int origin = 0;
  int target = 0;
  int slot = 0;
};

using Pattern = std::vector<Transfer>;

/// Whether transfers to one target get a slot each, or all share one.
enum class Slots { disjoint, shared };

/// From rank 0 to `target`.
Pattern pair(int target = 1);
/// From rank 0 to rank 1 and back.
Pattern both_ways();
/// From rank 0 to each rank from `first` on.
Pattern fan_out(int ranks, int first = 1);
/// To rank 0 from each rank from `first` on.
Pattern fan_in(int ranks, Slots slots = Slots::disjoint, int first = 1);
/// From each rank to the one `distance` further round the ring.
Pattern shift(int ranks, int distance);
/// From each rank to its next `count` round the ring, which may come to itself again.
Pattern next_ranks(int ranks, int count, Slots slots = Slots::disjoint);
/// From each rank to each in rank order, itself included, as MPI_Alltoall lays them out.
Pattern all_to_all(int ranks);
/// `pattern` several times over, each in the slots that follow the last.
Pattern repeat(const Pattern& pattern, int times);

/// The slots that a window needs.
int slots_of(const Pattern& pattern);

}  // namespace portolan::bench::rma
