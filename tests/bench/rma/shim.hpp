#pragma once
// Stands between the benchmarks and MPI. It also replaces the steady clock with one that ticks when
// it is read, so that a trace shows where the stopwatch runs, and times are exact.

#include <string>

namespace portolan::test::shim {

/// The size of a message that a trace does not mention.
inline constexpr int usual_bytes = 16;

/// The calls in the last round that this rank sampled, parted by spaces:
///
///   |  the stopwatch starts or stops     ~  a pause of 100 us      B  MPI_Barrier
///   put2@16:8  8 bytes to offset 16 of rank 2; likewise get, send, sum, ...
///   post12(check,put)  for ranks 1 and 2, with MPI_MODE_NOCHECK and MPI_MODE_NOPUT
///   lock1x, lock1s  exclusive and shared
std::string last_round();

/// Whether payloads get lost on their way.
void lose_data(bool lose);

/// Makes each send between these two ranks take `seconds` on this rank's clock.
void slow_link(int one, int other, double seconds);

}  // namespace portolan::test::shim
