#include <portolan/bench/harness/runner.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <set>
#include <thread>
#include <tuple>

#include <portolan/bench/harness/crash_note.hpp>
#include <portolan/bench/harness/progress.hpp>
#include <portolan/bench/harness/watchdog.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

/// How long a rank that threw waits to learn whether the others left the benchmark too.
constexpr double patience_seconds = 10;

/// A barrier that leaves the core to the ranks at work. Returns false after `seconds`.
bool sleep_at_barrier(MPI_Comm comm, double seconds) {
  MPI_Request request = MPI_REQUEST_NULL;
  PORTOLAN_MPI(MPI_Ibarrier, comm, &request);
  const double began = now();
  for (int done = 0;;) {
    PORTOLAN_MPI(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return true;
    const double waited = now() - began;
    if (waited > seconds) return false;
    // Ranks that finish together spin for a moment; a long wait wakes ever more rarely.
    if (waited > 1e-4) {
      std::this_thread::sleep_for(std::chrono::duration<double>{std::min(waited / 16, 2e-3)});
    }
  }
}

std::optional<std::string> why_it_cannot_run(const Benchmark& benchmark, const Session& session,
                                             int ranks) {
  if (ranks < benchmark.min_ranks) {
    return fmt::format("needs {} ranks and has {}", benchmark.min_ranks, ranks);
  }
  if (benchmark.thread_multiple && !session.has_thread_multiple()) {
    return "needs MPI_THREAD_MULTIPLE, which this run does not have";
  }
  return std::nullopt;
}

/// Runs beside a thread that is stuck in MPI, so it may not call MPI, nor run any destructor.
[[noreturn]] void end_hung_run(Result result, double seconds, int rank, Journal* journal) {
  // The other ranks end only themselves, and only if the launcher has not done it by then.
  if (rank != 0) std::this_thread::sleep_for(std::chrono::duration<double>{patience_seconds});
  result.status = Status::failed;
  result.reason = fmt::format("hung: no sample finished in {} s", seconds);
  if (rank == 0)
    fmt::print(stderr, "\nerror: {} {}\n", label(result.benchmark, result.params), result.reason);
  try {
    if (journal != nullptr) journal->add(result);
  } catch (const InputError& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  std::fflush(stdout);
  std::_Exit(static_cast<int>(ExitStatus::failed));
}

Result measure_in_crew(const Session& session, const Crew& crew, const Point& point,
                       const Budget& budget, Journal* journal) {
  const Benchmark& benchmark = *point.benchmark;
  Result result{.benchmark = benchmark.name,
                .params = point.params,
                .node = benchmark.scope == Scope::job ? "" : session.device_name(),
                .ranks = comm::size_of(crew.comm)};
  if (auto reason = why_it_cannot_run(benchmark, session, result.ranks)) {
    result.status = Status::skipped;
    result.reason = std::move(*reason);
    return result;
  }
  const CrashNote note{fmt::format("\nerror: {} crashed on rank {}\n",
                                   label(benchmark.name, point.params),
                                   comm::rank_of(session.world()))};
  // A kernel on one device cannot deadlock, and may take as long as the user asks.
  std::optional<Watchdog> watchdog;
  if (benchmark.scope == Scope::job) {
    watchdog.emplace(budget.hang_seconds, std::bind_front(end_hung_run, result, budget.hang_seconds,
                                                          comm::rank_of(crew.comm), journal));
  }
  // Made beforehand, so that ranks which threw can meet whatever the others are waiting in.
  const auto meeting = comm::OwnedComm::duplicate(crew.comm);
  std::optional<std::string> thrown;
  try {
    result = State{result, session.machine(), crew, budget}.run(benchmark.run);
  } catch (const std::exception& error) {
    thrown = error.what();
  }
  if (!sleep_at_barrier(meeting.get(), thrown ? patience_seconds : HUGE_VAL)) {
    fmt::print(stderr, "error: {} on rank {}: {}\n", label(benchmark.name, point.params),
               comm::rank_of(session.world()), thrown.value_or(""));
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
  }
  if (auto reason = comm::first_message(meeting.get(), thrown)) {
    result = {.benchmark = result.benchmark,
              .params = result.params,
              .status = Status::failed,
              .reason = std::move(*reason),
              .node = result.node,
              .ranks = result.ranks};
  }
  return result;
}

/// Collective. What the run starts from: an empty file, or the one that it resumes.
ResultFile starting_file(const Session& session, const RunOptions& options) {
  ResultFile file{.command = options.command, .machine = session.machine()};
  if (!options.resume) return file;
  std::optional<std::string> text;
  on_first_rank(session.world(), [&] {
    const std::filesystem::path path = options.output.value_or("");
    const ResultFile saved = load_result_file(path);
    if (saved.machine.backend != file.machine.backend ||
        saved.machine.device().name != file.machine.device().name) {
      throw InputError{"cannot resume {}: it was measured with {} on {}", path.string(),
                       saved.machine.backend, saved.machine.device().name};
    }
    text = to_json(saved);
  });
  const auto& bindings = session.machine().bindings;
  file = parse_result_file(comm::first_message(session.world(), text).value_or(""));
  std::erase_if(file.machine.bindings,
                [&](const Binding& old) { return old.ranks == bindings.front().ranks; });
  file.machine.bindings.insert(file.machine.bindings.end(), bindings.begin(), bindings.end());
  return file;
}

void drop_measured(std::vector<Point>& points, const std::vector<Result>& results, int job_ranks) {
  std::set<std::tuple<std::string, Fields, int>> measured;
  for (const Result& result : results) {
    measured.emplace(result.benchmark, result.params, result.node.empty() ? result.ranks : 0);
  }
  std::erase_if(points, [&](const Point& point) {
    const int ranks = point.max_ranks > 0 ? std::min(point.max_ranks, job_ranks) : job_ranks;
    return measured.contains(
        {point.benchmark->name, point.params, point.benchmark->scope == Scope::job ? ranks : 0});
  });
}

}  // namespace

Budget budget_for(Effort effort, const Machine& machine) {
  const double batch = machine.gpu ? 2e-3 : 2e-4;
  if (effort == Effort::quick) {
    return {.seconds = 0.005,
            .tolerance = 0.05,
            .min_samples = 6,
            .max_samples = 20,
            .warm_up_seconds = 0,
            .batch_seconds = batch / 4};
  }
  if (effort == Effort::survey) {
    return {.seconds = 0.03,
            .tolerance = 0.01,
            .max_samples = 100,
            .warm_up_seconds = 0.002,
            .batch_seconds = batch};
  }
  return {.min_samples = 20, .batch_seconds = 2.5 * batch};
}

std::vector<Result> measure_point(Session& session, const Point& point, const Budget& budget,
                                  Journal* journal) {
  std::string mine;
  if (const auto crew = session.crew(point.benchmark->scope, point.max_ranks)) {
    const Result result = measure_in_crew(session, *crew, point, budget, journal);
    if (comm::rank_of(crew->comm) == 0) mine = to_json(result);
  }
  sleep_at_barrier(session.world(), HUGE_VAL);
  std::vector<Result> results;
  for (const std::string& text : comm::all_gather_text(session.world(), mine)) {
    if (!text.empty()) results.push_back(parse_result(text));
  }
  return results;
}

ExitStatus run_selections(Session& session, const std::vector<Selection>& selections,
                          const RunOptions& options) {
  const ResultFile start = starting_file(session, options);
  std::vector<Point> points = expand(selections, start.machine, options.depth);
  drop_measured(points, start.results, comm::size_of(session.world()));
  Budget budget = budget_for(options.effort, start.machine);
  budget.seconds = options.sampling.seconds.value_or(budget.seconds);
  budget.start = options.sampling.start;
  budget.hang_seconds = options.sampling.hang_seconds;

  std::optional<Journal> journal;
  on_first_rank(session.world(), [&] { journal.emplace(start, options.output); });
  bool failed = std::ranges::count(start.results, Status::failed, &Result::status) > 0;
  Progress progress{points.size(), session.is_first()};
  std::vector<Result> of_benchmark;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Benchmark& benchmark = *points[i].benchmark;
    progress.show(i, label(benchmark.name, points[i].params));
    for (const Result& result :
         measure_point(session, points[i], budget, journal ? &*journal : nullptr)) {
      failed = failed || result.status == Status::failed;
      on_first_rank(session.world(), [&] { journal.value().add(result); });
      if (session.is_first() && options.on_benchmark) of_benchmark.push_back(result);
    }
    if (!of_benchmark.empty() &&
        (i + 1 == points.size() || points[i + 1].benchmark != &benchmark)) {
      progress.clear();
      options.on_benchmark(benchmark, std::exchange(of_benchmark, {}));
    }
  }
  if (options.completes) on_first_rank(session.world(), [&] { journal.value().finish(); });
  return failed ? ExitStatus::failed : ExitStatus::good;
}

}  // namespace portolan::bench
