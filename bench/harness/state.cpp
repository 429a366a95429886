#include <portolan/bench/harness/state.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include <portolan/bench/results/statistics.hpp>
#include <portolan/comm/core/mpi.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {
namespace {

namespace arch = portable::arch;

/// Leaves a benchmark function. It is no std::exception, so that no handler there swallows it.
struct Skip {
  std::string reason;
};

}  // namespace

State::State(Result blank, const Machine& machine, const Crew& crew, const Budget& budget)
    : blank_{std::move(blank)}, result_{blank_}, machine_{&machine}, crew_{crew}, budget_{budget} {}

const Value& State::param(std::string_view axis) const {
  const auto found = result_.params.find(axis);
  if (found == result_.params.end()) throw std::logic_error{fmt::format("no axis '{}'", axis)};
  return found->second;
}

int State::rank() const { return comm::rank_of(comm()); }
int State::ranks() const { return comm::size_of(comm()); }

std::size_t State::share(std::size_t count) const {
  return std::max<std::size_t>(1, std::llround(static_cast<double>(count) * crew_.share));
}

void State::skip_if_any(const std::optional<std::string>& reason) const {
  if (auto first = comm::first_message(comm(), reason)) throw Skip{std::move(*first)};
}

void State::skip_if(bool condition, std::string_view reason) const {
  skip_if_any(condition ? std::optional<std::string>{reason} : std::nullopt);
}

void State::needs(Footprint footprint) const {
  skip_if_any(why_it_does_not_fit(footprint, crew_.node_ranks, crew_.gpu_ranks));
}

void State::does(double operations, Operations kind) {
  operations_ = operations;
  operation_kind_ = kind;
}

StartLine State::start_line() const {
  const bool by_clock =
      budget_.start == Start::automatic ? !crew_.oversubscribed : budget_.start == Start::clock;
  return {comm(), by_clock && ranks() > 1 ? &GlobalClock::of(comm()) : nullptr};
}

void State::measure_batches(const std::function<void(std::int64_t)>& batch) {
  const auto timed = [&](Stopwatch& watch, std::int64_t count, bool until_all_are_done) {
    watch.line_up();
    watch.start();
    batch(count);
    arch::fence_default_space();
    if (until_all_are_done) PORTOLAN_MPI(MPI_Barrier, comm());
    watch.stop();
  };
  arch::fence_default_space();
  StartLine line = start_line();
  const std::int64_t count = Sampler{comm(), line}.size_batch(
      budget_, [&](Stopwatch& watch, std::int64_t tried) { timed(watch, tried, false); });
  // Ranks that take turns on a core would each time only their own turn, while their work adds up.
  const bool take_turns = crew_.adds_work && crew_.oversubscribed;
  measure_rounds([&](Stopwatch& watch) { timed(watch, count, take_turns); }, count);
}

void State::measure_rounds(const Round& round, std::int64_t calls) {
  StartLine line = start_line();
  auto [samples, late] = Sampler{comm(), line}.sample(budget_, round);
  result_.samples = std::move(samples);
  for (double& sample : result_.samples) sample /= static_cast<double>(calls);
  result_.seconds = summarise(result_.samples);
  detail("calls_per_sample", calls);
  if (ranks() == 1) return;
  const GlobalClock* clock = line.clock();
  detail("start", std::string{to_string(clock != nullptr ? Start::clock : Start::barrier)});
  detail("late_samples", static_cast<std::int64_t>(late));
  if (clock == nullptr) return;
  detail("start_interval", line.interval());
  detail("clock_error", clock->error());
}

double State::seconds() const {
  if (!result_.seconds) throw std::logic_error{"nothing has been measured yet"};
  return result_.seconds->median;
}

void State::fail(std::string reason) {
  if (!failure_) failure_ = std::move(reason);
}

void State::metric(const std::string& name, double value, std::string unit) {
  // JSON has no infinity, and a time below the clock's resolution gives no rate.
  if (std::isfinite(value)) result_.metrics[name] = {value, std::move(unit)};
}

void State::series(const std::string& name, Series values) {
  result_.series[name] = std::move(values);
}

void State::detail(const std::string& name, Value value) {
  result_.details[name] = std::move(value);
}

std::optional<std::string> State::shared_failure() {
  std::array<std::uint64_t, 2> totals{wrong_, verified_ ? 1U : 0U};
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, totals.data(), 2, MPI_UINT64_T, MPI_SUM, comm());
  const auto [wrong, checks] = totals;
  if (wrong > 0) fail(fmt::format("the check found {} wrong values", wrong));
  if (checks == 0) fail("the benchmark checked nothing");
  if (!result_.seconds) fail("the benchmark measured nothing");
  return comm::first_message(comm(), failure_);
}

void State::derive_metrics() {
  std::array work{bytes_, operations_, claim_.working_set > 0 ? claim_.working_set : bytes_};
  if (crew_.adds_work) {
    PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, work.data(), 3, MPI_DOUBLE, MPI_SUM, comm());
  }
  const auto [bytes, operations, working_set] = work;
  claim_.devices = crew_.adds_work ? 1 : ranks();
  claim_.working_set = working_set / claim_.devices;
  const double nanoseconds = 1e9 * seconds();
  if (bytes > 0) metric("bandwidth", bytes / nanoseconds, "GB/s");
  if (operations > 0) {
    metric("rate", operations / nanoseconds,
           operation_kind_ == Operations::floating_point ? "GFlop/s" : "Gop/s");
  }
  if (steps_ > 0) metric("latency", nanoseconds / steps_, "ns");
}

Result State::run(const std::function<void(State&)>& function) {
  const auto without_figures = [&](Status status, std::string reason) {
    Result result = blank_;
    result.status = status;
    result.reason = std::move(reason);
    result.details = result_.details;
    return result;
  };
  try {
    function(*this);
  } catch (const Skip& skip) {
    return without_figures(Status::skipped, skip.reason);
  }
  if (auto failure = shared_failure()) return without_figures(Status::failed, std::move(*failure));
  derive_metrics();
  if (auto excess = comm::first_message(comm(), hold_against_peaks(result_, machine(), claim_))) {
    return without_figures(Status::failed, std::move(*excess));
  }
  return result_;
}

}  // namespace portolan::bench
