#include <portolan/bench/harness/sampler.hpp>

#include <algorithm>
#include <cmath>

#include <portolan/bench/harness/watchdog.hpp>
#include <portolan/bench/results/statistics.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {
namespace {

constexpr std::size_t fewest_samples = 3;
constexpr std::size_t most_warm_up_rounds = 200;
/// With this many late rounds and too few others, the ranks do not have cores to themselves.
constexpr std::size_t hopeless_late_rounds = 24;

/// A rank on time gets away within a reading or two of the clock. A long sample forgives more.
bool started_on_time(double lateness, double seconds) {
  return lateness <= std::max(250e-9, 0.01 * seconds);
}

/// How many rounds of `cost` seconds to run next: `wanted`, if that many fit in `seconds_left`.
std::size_t affordable(std::size_t wanted, double cost, double seconds_left) {
  const double fit = std::ceil(seconds_left / std::max(cost, 1e-9));
  return static_cast<std::size_t>(std::clamp(fit, 1.0, static_cast<double>(wanted)));
}

}  // namespace

Sampler::Burst Sampler::run_burst(std::size_t rounds, const Round& round) {
  std::vector<double> times(2 * rounds + 1);
  const double began = now();
  for (std::size_t i = 0; i < rounds; ++i) {
    Watchdog::feed();
    Stopwatch watch{*line_};
    round(watch);
    times[i] = watch.seconds();
    times[rounds + i] = watch.lateness();
  }
  times.back() = now() - began;
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, times.data(), static_cast<int>(times.size()),
               MPI_DOUBLE, MPI_MAX, comm_);
  const auto middle = times.begin() + static_cast<std::ptrdiff_t>(rounds);
  return {.seconds = {times.begin(), middle},
          .lateness = {middle, times.end() - 1},
          .elapsed = times.back()};
}

Sampler::Samples Sampler::sample(const Budget& budget, const Round& round) {
  double cost = 0;
  double spent = 0;
  const auto burst = [&](std::size_t wanted, double allowed) {
    Burst taken = run_burst(affordable(wanted, cost, allowed - spent), round);
    spent += taken.elapsed;
    cost = taken.elapsed / static_cast<double>(taken.seconds.size());
    return taken;
  };

  std::size_t warm = 0;
  do {
    warm += burst(warm + 1, budget.warm_up_seconds).seconds.size();
  } while (spent < budget.warm_up_seconds && warm < most_warm_up_rounds);

  spent = 0;
  const auto least = static_cast<std::size_t>(budget.min_samples);
  const auto most = static_cast<std::size_t>(budget.max_samples);
  Samples kept;
  while (kept.seconds.size() < most) {
    const std::size_t count = kept.seconds.size();
    if (count >= fewest_samples && spent >= budget.seconds) break;
    if (count >= least && summarise(kept.seconds).uncertainty() <= budget.tolerance) break;
    if (line_->clock() != nullptr && count < fewest_samples && kept.late >= hopeless_late_rounds) {
      line_->give_up_clock();
      kept.seconds.clear();
      continue;
    }
    const std::size_t wanted = count < least ? least - count : (count + 1) / 2;
    const Burst more = burst(std::min(wanted, most - count), budget.seconds);
    for (std::size_t i = 0; i < more.seconds.size(); ++i) {
      if (started_on_time(more.lateness[i], more.seconds[i])) {
        kept.seconds.push_back(more.seconds[i]);
      } else {
        ++kept.late;
      }
    }
  }
  return kept;
}

std::int64_t Sampler::size_batch(const Budget& budget,
                                 const std::function<void(Stopwatch&, std::int64_t)>& batch,
                                 std::int64_t most) {
  std::int64_t count = 1;
  const Round round = [&](Stopwatch& watch) { batch(watch, count); };
  while (count < most) {
    double seconds = run_burst(1, round).seconds.front();
    // A first call or an interruption can be long by accident, so a long time has to repeat.
    if (seconds >= budget.batch_seconds) {
      seconds = std::min(seconds, run_burst(1, round).seconds.front());
    }
    if (seconds >= budget.batch_seconds) break;
    const double growth = std::min(1.2 * budget.batch_seconds / std::max(seconds, 1e-9), 100.0);
    count =
        std::min(most, static_cast<std::int64_t>(std::ceil(static_cast<double>(count) * growth)));
  }
  return count;
}

}  // namespace portolan::bench
