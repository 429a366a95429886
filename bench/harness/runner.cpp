#include <portolan/bench/harness/runner.hpp>

#include <algorithm>
#include <set>
#include <tuple>

#include <portolan/bench/harness/progress.hpp>
#include <portolan/bench/results/json.hpp>

namespace portolan::bench {
namespace {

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

/// Collective. The first rank's journal, if it keeps one.
std::optional<Journal::Bookmark> bookmark_of(MPI_Comm comm, const std::optional<Journal>& journal) {
  Journal::Bookmark mark = journal ? journal->bookmark() : Journal::Bookmark{};
  const auto path = comm::first_message(comm, journal ? std::optional{mark.path} : std::nullopt);
  if (!path) return std::nullopt;
  PORTOLAN_MPI(MPI_Bcast, &mark.bytes, 1, MPI_INT64_T, 0, comm);
  return Journal::Bookmark{*path, mark.bytes};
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
  const auto with_journal = [&](const std::function<void()>& work) {
    on_first_rank(session.world(), [&] {
      if (options.output) work();
    });
  };
  with_journal([&] { journal.emplace(start, options.output.value()); });
  bool failed = std::ranges::count(start.results, Status::failed, &Result::status) > 0;
  Progress progress{points.size(), session.is_first()};
  std::vector<Result> of_benchmark;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Benchmark& benchmark = *points[i].benchmark;
    progress.show(i, label(benchmark.name, points[i].params));
    for (const Result& result :
         measure_point(session, points[i], budget, bookmark_of(session.world(), journal))) {
      failed = failed || result.status == Status::failed;
      with_journal([&] { journal.value().add(result); });
      if (session.is_first() && options.on_benchmark) of_benchmark.push_back(result);
    }
    if (!of_benchmark.empty() &&
        (i + 1 == points.size() || points[i + 1].benchmark != &benchmark)) {
      progress.clear();
      options.on_benchmark(benchmark, std::exchange(of_benchmark, {}));
    }
  }
  if (options.completes) with_journal([&] { journal.value().finish(); });
  return failed ? ExitStatus::failed : ExitStatus::good;
}

}  // namespace portolan::bench
