#include <portolan/bench/harness/start_line.hpp>

#include <algorithm>
#include <array>

namespace portolan::bench {
namespace {

constexpr double shortest_interval = 2e-6;
/// Ranks that are later than this have lost their cores, and waiting longer would not help.
constexpr double longest_interval = 2e-3;
constexpr int starts_judged = 16;

}  // namespace

std::string_view to_string(Start start) {
  constexpr std::array names{"auto", "clock", "barrier"};
  return names.at(static_cast<std::size_t>(start));
}

StartLine::StartLine(MPI_Comm comm, GlobalClock* clock)
    : comm_{comm},
      clock_{clock},
      alone_{comm::size_of(comm) == 1},
      // The clock's error is a message's flight for each level of a tree, as an allreduce's time
      // is.
      interval_{std::clamp(clock != nullptr ? 4 * clock->error() : 0, 2 * shortest_interval,
                           longest_interval)} {}

double StartLine::wait() {
  if (alone_) return 0;
  if (clock_ == nullptr) {
    PORTOLAN_MPI(MPI_Barrier, comm_);
    return 0;
  }
  // Each start is agreed afresh, so untimed work may take any time and no sample can overrun.
  std::array<double, 2> latest{};
  do {
    latest = {clock_->now(), missed_ ? 1.0 : 0.0};
    PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, latest.data(), 2, MPI_DOUBLE, MPI_MAX, comm_);
  } while (clock_->refresh(latest[0]));
  adapt(latest[1] > 0);

  const double start = latest[0] + interval_;
  double time = clock_->now();
  missed_ = time > start;
  while (time < start) time = clock_->now();
  return time - start;
}

void StartLine::adapt(bool missed) {
  ++starts_;
  if (missed) ++misses_;
  if (4 * misses_ > starts_) {
    interval_ = std::min(2 * interval_, longest_interval);
  } else if (starts_ < starts_judged) {
    return;
  } else if (misses_ == 0) {
    interval_ = std::max(0.75 * interval_, shortest_interval);
  }
  starts_ = misses_ = 0;
}

}  // namespace portolan::bench
