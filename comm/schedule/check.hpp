#pragma once
// Proves a schedule right without running it.

#include <optional>
#include <stdexcept>
#include <string>

#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::comm {

/// The checker's limits, which bound its time and memory.
inline constexpr int max_checked_ranks = 1024;
inline constexpr int max_pieces = 1024;

/// A schedule that is refused. The message starts with the step at fault, where there is one.
class ScheduleError : public std::invalid_argument {
 public:
  explicit ScheduleError(const std::string& reason) : std::invalid_argument{reason} {}
  ScheduleError(StepId step, const std::string& reason);
  [[nodiscard]] std::optional<StepId> step() const { return step_; }

 private:
  std::optional<StepId> step_;
};

/// Throws ScheduleError unless, however fast or slow each rank is,
/// - every step gets to run;
/// - every chunk is written once, and waits order each read after that write;
/// - every output chunk ends up with just what the collective defines, each term counted once;
/// - an allreduce combines its terms in the same order for all ranks, so that their bits agree.
void check(const Schedule& schedule);

/// Throws ScheduleError unless the schedule is one for this call.
void check_fits(const Schedule& schedule, Collective collective, int ranks, int root);

/// The steps of a schedule that does not deadlock, in an order that keeps to all waits.
/// Throws ScheduleError for one that does. Waits must name steps that exist.
std::vector<StepId> execution_order(const Schedule& schedule);

}  // namespace portolan::comm
