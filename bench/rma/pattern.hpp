#pragma once
// Who talks to whom. Groups, window sizes, displacements, bytes moved and the expected contents
// all derive from a pattern.

namespace portolan::bench::rma {

/// The ranks that a pattern needs.
enum class Ranks {
  any,
  several,  ///< two or more
  two,      ///< the first two; the others sleep
};

/// A rank that asks for its targets.
struct Origin {
  int rank;
  int ranks;
  int repeat;    ///< the axis `messages` or `repetitions` repeats a pattern; this counts from 0
  int target;    ///< the axis of that name, or 1
  int distance;  ///< likewise
};

/// Ranks in a row round the ring, which may come to the origin again.
struct Targets {
  int first;
  int count = 1;
};

struct Pattern {
  Ranks ranks;
  Targets (*targets)(Origin);
};

// From rank 0.
constexpr Pattern pair{Ranks::two, [](Origin o) { return Targets{1, o.rank == 0}; }};
constexpr Pattern to_target{Ranks::any, [](Origin o) { return Targets{o.target, o.rank == 0}; }};
constexpr Pattern fan_out{Ranks::several,
                          [](Origin o) { return Targets{1, o.rank == 0 ? o.ranks - 1 : 0}; }};
constexpr Pattern broadcast{Ranks::any,
                            [](Origin o) { return Targets{0, o.rank == 0 ? o.ranks : 0}; }};
// To rank 0.
constexpr Pattern fan_in{Ranks::several, [](Origin o) { return Targets{0, o.rank != 0}; }};
constexpr Pattern gather{Ranks::any, [](Origin) { return Targets{0}; }};
// From each rank. `all_to_all` is in rank order, as MPI_Alltoall lays its messages out.
constexpr Pattern to_self{Ranks::any, [](Origin o) { return Targets{o.rank}; }};
constexpr Pattern both_ways{Ranks::two, [](Origin o) { return Targets{o.rank + 1}; }};
constexpr Pattern shift{Ranks::any, [](Origin o) { return Targets{o.rank + o.distance}; }};
constexpr Pattern next_ranks{Ranks::any, [](Origin o) { return Targets{o.rank + 1 + o.repeat}; }};
constexpr Pattern all_to_all{Ranks::any, [](Origin o) { return Targets{0, o.ranks}; }};
constexpr Pattern whole_ring{Ranks::any, [](Origin o) { return Targets{o.rank + 1, o.ranks}; }};

}  // namespace portolan::bench::rma
