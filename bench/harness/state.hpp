#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <mpi.h>

#include <portolan/bench/harness/free_memory.hpp>
#include <portolan/bench/harness/peak_rule.hpp>
#include <portolan/bench/harness/sampler.hpp>
#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

/// The ranks that run a benchmark together, as one of them sees it.
struct Crew {
  MPI_Comm comm = MPI_COMM_NULL;
  bool adds_work = false;       ///< whether each rank counts only its own part of the work
  double share = 1;             ///< this rank's part of its device's threads
  int node_ranks = 1;           ///< ranks at work on this node
  int gpu_ranks = 1;            ///< ranks at work on this GPU
  bool oversubscribed = false;  ///< whether any node has more ranks than cores
};

enum class Operations { floating_point, integer };

/// What a benchmark function gets: its parameters, the clock, and a place for its verdict.
///
/// Calls marked collective are made by all ranks of `comm()` in the same order. A function must
/// call one of the `measure` functions and `verify`, or its result fails.
class State {
 public:
  State(Result blank, const Machine& machine, const Crew& crew, const Budget& budget);

  /// The value of an axis: an integer type for a count, bool for a flag, else std::string.
  template <class T>
  [[nodiscard]] T get(std::string_view axis) const {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      return static_cast<T>(std::get<std::int64_t>(param(axis)));
    } else {
      return std::get<T>(param(axis));
    }
  }
  /// The same, or `otherwise` if the benchmark has no such axis.
  template <class T>
  [[nodiscard]] T get(std::string_view axis, const T& otherwise) const {
    return result_.params.contains(axis) ? get<T>(axis) : otherwise;
  }

  [[nodiscard]] const Machine& machine() const { return *machine_; }
  [[nodiscard]] const Crew& crew() const { return crew_; }
  /// The ranks that run this benchmark. Its calls return their errors.
  [[nodiscard]] MPI_Comm comm() const { return crew_.comm; }
  [[nodiscard]] int rank() const;
  [[nodiscard]] int ranks() const;
  /// This rank's part of `count` items that the whole device works on; at least 1.
  [[nodiscard]] std::size_t share(std::size_t count) const;
  /// May be adjusted, alike on all ranks, before measuring.
  Budget& budget() { return budget_; }

  /// Collective. If any rank gives a reason, leaves the function on all ranks as skipped.
  void skip_if_any(const std::optional<std::string>& reason) const;
  void skip_if(bool condition, std::string_view reason) const;
  /// Collective. Skips, naming the limit, unless all ranks' footprints fit in free memory.
  void needs(Footprint footprint) const;

  /// The work in one call of what is measured. They give `bandwidth`, `rate` and `latency`.
  void moves_bytes(double bytes) { bytes_ = bytes; }
  void does(double operations, Operations kind);
  void takes_steps(double steps) { steps_ = steps; }
  /// For the rule that fails rates above the device's peak. The working set is this rank's bytes
  /// between two uses of one, and is needed only where that is less than a call moves.
  void reuses_bytes_within(double bytes) { claim_.working_set = bytes; }
  void may_use_matrix_units() { claim_.matrix_units = true; }

  /// Collective. Times `launch()`, which may return before its kernels end. Short work is repeated
  /// within a sample, so that the timer and the closing fence do not count.
  template <class Launch>
  void measure(Launch&& launch) {
    measure_batches([&](std::int64_t count) {
      for (std::int64_t i = 0; i < count; ++i) launch();
    });
  }
  /// The same, where `batch(count)` does the work `count` times. A kernel that repeats it inside
  /// one launch keeps the launch out of the time too.
  void measure_batches(const std::function<void(std::int64_t)>& batch);
  /// Collective. For work that needs untimed steps in each sample: `round(watch)` prepares, lines
  /// up, starts, works, stops and checks. A sample is the slowest rank's time over `calls`.
  void measure_rounds(const Round& round, std::int64_t calls = 1);
  /// The median of the last measurement.
  [[nodiscard]] double seconds() const;

  /// Counts `wrong` values that a check found on this rank. Any number of calls add up.
  void verify(std::size_t wrong) {
    wrong_ += wrong;
    verified_ = true;
  }
  /// Fails the result from this rank, for a reason that is not a count.
  void fail(std::string reason);

  /// Further figures, and facts about how it ran. The first rank's are kept.
  void metric(const std::string& name, double value, std::string unit);
  void series(const std::string& name, Series values);
  void detail(const std::string& name, Value value);

  /// Collective. Runs the benchmark function and returns the verdict that all ranks share.
  /// Exceptions pass through, since the other ranks may not have thrown.
  Result run(const std::function<void(State&)>& function);

 private:
  [[nodiscard]] const Value& param(std::string_view axis) const;
  [[nodiscard]] std::optional<std::string> shared_failure();
  void derive_metrics();
  [[nodiscard]] StartLine start_line() const;

  Result blank_;
  Result result_;
  const Machine* machine_;
  Crew crew_;
  Budget budget_;
  double bytes_ = 0;
  double operations_ = 0;
  Operations operation_kind_ = Operations::floating_point;
  double steps_ = 0;
  Claim claim_;
  std::uint64_t wrong_ = 0;
  bool verified_ = false;
  std::optional<std::string> failure_;
};

}  // namespace portolan::bench
