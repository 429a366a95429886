#include <algorithm>
#include <map>

#include <portolan/bench/model/links.hpp>
#include <portolan/bench/model/wording.hpp>
#include <portolan/bench/results/statistics.hpp>
#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench {
namespace {

using namespace model;

std::string algorithm_of(const CollectiveWay& way) {
  return way.algorithm ? std::string{name_of(*way.algorithm)} : "the schedule";
}

std::string describe(const CollectiveWay& way) {
  return fmt::format("{} {} {}", algorithm_of(way), name_of(way.transport),
                     exact_size(way.chunk_bytes));
}

std::string costs_text(const CollectiveModel& model, const FitQuality& quality) {
  std::string text = fmt::format("Latency and bandwidth of one hop, {}:\n", origin(quality));
  for (const auto& [transport, link] : model.links) {
    text += fmt::format("  {}: {}\n", name_of(transport),
                        describe_link(link.latency + link.overhead, link.read + link.write));
  }
  return text;
}

/// The ranks' nodes as the options say, or else as in the largest job that was measured.
std::vector<int> nodes_of(const PredictCollectiveArguments& arguments, std::optional<int> ranks,
                          const std::vector<CollectiveRun>& runs) {
  const auto largest = std::ranges::max_element(
      runs, {}, [](const CollectiveRun& run) { return run.job.nodes.size(); });
  std::optional<int> per_node = arguments.ranks_per_node;
  if (largest != runs.end()) {
    const std::vector<int>& nodes = largest->job.nodes;
    if (!ranks) ranks = static_cast<int>(nodes.size());
    if (!per_node && std::ranges::max(nodes) > 0)
      per_node = static_cast<int>(std::ranges::count(nodes, 0));
  }
  const int count = required(ranks, "--ranks");
  if (count < 2 || count > most_played_ranks) {
    throw InputError{"schedules are played for 2 to {} ranks, not {}; see 'predict scale'",
                     most_played_ranks, count};
  }
  return nodes_in_blocks(count, per_node.value_or(count));
}

std::string prediction(const PredictCollectiveArguments& arguments, CollectiveModel& model,
                       const std::vector<CollectiveRun>& runs) {
  const auto& schedule = arguments.schedule;
  CollectiveJob job{schedule ? schedule->collective : arguments.collective, 0,
                    nodes_of(arguments, schedule ? schedule->ranks() : arguments.ranks, runs)};
  Table table{"rllrrlr"};
  table.add({"bytes", "algorithm", "transport", "chunk", "time",
             schedule ? "the schedule" : "runner-up", "time"});
  for (const std::int64_t bytes : read_sizes(arguments.bytes, "--bytes")) {
    job.bytes = bytes;
    const auto ways = model.rank_ways(job);
    const auto& [best, seconds] = ways.front();
    const auto other = schedule ? model.rank_ways(job, &*schedule).front() : ways.at(1);
    table.add({exact_size(bytes), algorithm_of(best), std::string{name_of(best.transport)},
               exact_size(best.chunk_bytes), readable_seconds(seconds), describe(other.way),
               readable_seconds(other.seconds)});
  }
  return fmt::format("\nThe best {} on {} ranks and {}:\n{}", name_of(job.collective),
                     job.nodes.size(), counted(job.nodes.back() + 1, "node"), table.text("  "));
}

/// The ways in which each job was measured. Runs that did the same thing count as their median.
std::map<CollectiveJob, std::vector<CollectiveRun>> sweeps_in(const std::vector<std::string>& paths,
                                                              CollectiveModel& model) {
  std::map<std::pair<CollectiveJob, CollectiveWay>, std::vector<double>> repeats;
  for (auto [job, way, seconds] : collective_runs(load_evidence(paths))) {
    way.chunk_bytes = std::min(way.chunk_bytes, model.longest_chunk(job, way));
    repeats[{job, way}].push_back(seconds);
  }
  std::map<CollectiveJob, std::vector<CollectiveRun>> sweeps;
  for (const auto& [key, times] : repeats)
    sweeps[key.first].push_back({key.first, key.second, median(times)});
  return sweeps;
}

/// A row for each job that was measured in several ways. The model picks among those.
std::string comparison(const std::vector<std::string>& paths, CollectiveModel& model) {
  auto sweeps = sweeps_in(paths, model);
  std::erase_if(sweeps, [](const auto& sweep) { return sweep.second.size() < 2; });
  if (sweeps.empty())
    throw InputError{"{} has no collective that was run in several ways", paths.front()};
  Table table{"lrrlrrlrr"};
  table.add({"collective", "ranks", "bytes", "choice", "predicted", "measured", "sweep's best",
             "measured", "loss"});
  for (const auto& [job, runs] : sweeps) {
    const auto predicted = [&](const CollectiveRun& run) {
      return model.seconds(run.job, run.way);
    };
    const CollectiveRun choice = std::ranges::min(runs, {}, predicted);
    const CollectiveRun best = std::ranges::min(runs, {}, &CollectiveRun::seconds);
    table.add({std::string{name_of(job.collective)}, std::to_string(job.nodes.size()),
               exact_size(job.bytes), describe(choice.way), readable_seconds(predicted(choice)),
               readable_seconds(choice.seconds), describe(best.way), readable_seconds(best.seconds),
               excess(choice.seconds, best.seconds)});
  }
  return "\nAgainst measured sweeps:\n" + table.text("  ");
}

}  // namespace

std::string predict_collective(const PredictCollectiveArguments& arguments) {
  const auto files = load_evidence(arguments.files.fit);
  const auto runs = collective_runs(files);
  if (runs.empty() && !arguments.files.fit.empty()) {
    throw InputError{"{} has no results of the library's collectives on 2 to {} ranks",
                     arguments.files.fit.front(), most_played_ranks};
  }
  CollectiveModel model;
  const FitQuality quality =
      runs.empty() ? FitQuality{} : model.fit_to(runs, caches_of(files.front().machine));
  override_link(arguments.node, "--", model, Transport::shared);
  override_link(arguments.network, "--network-", model, Transport::messages);
  if (model.links.empty()) required(arguments.node.latency, "--latency and --bandwidth");
  return costs_text(model, quality) + prediction(arguments, model, runs) +
         (arguments.files.against.empty() ? "" : comparison(arguments.files.against, model));
}

}  // namespace portolan::bench
