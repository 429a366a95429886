#include <portolan/bench/report/portability.hpp>

#include <algorithm>
#include <map>

#include <portolan/bench/report/roofs.hpp>
#include <portolan/bench/report/settings.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

bool is_kernel(std::string_view name) {
  return name.starts_with("kernels/") || name == "halo/stencil" ||
         (name.starts_with("compute/") && !name.ends_with("latency")) ||
         (name.starts_with("memory/") && !name.ends_with("latency") && name != "memory/transfer");
}

/// Parts a result's settings into those of the problem and those of the implementation.
Implementation identify(const Result& result) {
  Fields problem = params_without_size(result);
  Fields choices;
  for (const char* axis : {"method", "stores", "overlap", "allocator", "tile", "buffers", "team"}) {
    auto choice = problem.extract(axis);
    const bool chosen = choice && choice.mapped() != Value{"auto"} && choice.mapped() != Value{0};
    if (chosen) choices.insert(std::move(choice));
  }
  return {.benchmark = result.benchmark,
          .problem = label(result.benchmark, problem),
          .application = choices.empty() ? "default" : spelled(choices)};
}

/// What the results of one implementation on one platform come to.
struct Tally {
  double size = 0;
  PlatformRun best;
  bool failed = false;

  /// Surveys size problems to the machine, so the largest size stands for the kernel.
  void add(const Result& result, const NodeChart& chart) {
    failed = failed || result.status == Status::failed;
    // Streaming implementations move the same bytes, but may differ in their operations.
    const auto bandwidth = result.metric("bandwidth");
    const auto rate =
        bandwidth && result.params.contains("bytes") ? std::nullopt : result.metric("rate");
    const double speed = rate.value_or(bandwidth.value_or(0));
    const double its_size = size_of(result).value_or(Size{}).value;
    if (speed <= 0 || std::pair{its_size, speed} <= std::pair{size, best.speed}) return;
    size = its_size;
    best = {.speed = speed, .architectural = share_of_roof(chart, result)};
    if (best.architectural) best.architectural = std::min(*best.architectural, 1.0);
  }
};

void rate_against_best(Portability& study) {
  std::map<std::pair<std::string_view, std::size_t>, double> fastest;
  for (const Implementation& code : study.implementations) {
    for (std::size_t i = 0; i < code.runs.size(); ++i) {
      double& best = fastest[{code.problem, i}];
      best = std::max(best, code.runs[i].speed);
    }
  }
  for (Implementation& code : study.implementations) {
    for (std::size_t i = 0; i < code.runs.size(); ++i) {
      PlatformRun& run = code.runs[i];
      if (run.speed > 0) run.application = run.speed / fastest[{code.problem, i}];
    }
  }
}

}  // namespace

Portability portability_of(Sources sources) {
  Portability study;
  std::map<std::pair<std::string, std::string>, std::size_t> index;
  std::map<std::pair<std::size_t, std::size_t>, Tally> tallies;
  for (const Source& source : sources) {
    const std::string name = platform_name(source.file.machine);
    const std::size_t platform = std::ranges::find(study.platforms, name) - study.platforms.begin();
    if (platform == study.platforms.size()) study.platforms.push_back(name);
    const NodeChart chart = typical_node(source.file);
    for (const Result& result : source.file.results) {
      if (!is_kernel(result.benchmark) || !within_one_device(source.file.machine, result)) continue;
      Implementation code = identify(result);
      const auto [found, is_new] =
          index.try_emplace({code.problem, code.application}, index.size());
      if (is_new) study.implementations.push_back(std::move(code));
      tallies[{found->second, platform}].add(result, chart);
    }
  }
  for (Implementation& code : study.implementations) code.runs.resize(study.platforms.size());
  for (const auto& [at, tally] : tallies) {
    if (!tally.failed) study.implementations[at.first].runs[at.second] = tally.best;
  }
  rate_against_best(study);
  return study;
}

std::vector<double> efficiencies(const Implementation& code, Efficiency kind) {
  std::vector<double> all;
  for (const PlatformRun& run : code.runs) {
    const auto efficiency = kind == Efficiency::application ? run.application : run.architectural;
    if (!efficiency) return {};
    all.push_back(*efficiency);
  }
  return all;
}

double performance_portability(std::span<const double> efficiencies) {
  double inverses = 0;
  for (const double efficiency : efficiencies) {
    if (efficiency <= 0) return 0;
    inverses += 1 / efficiency;
  }
  return static_cast<double>(efficiencies.size()) / inverses;
}

}  // namespace portolan::bench::report
