#include <portolan/bench/model/collective_model.hpp>

#include <algorithm>
#include <array>

#include <portolan/bench/model/fit.hpp>

namespace portolan::bench::model {
namespace {

constexpr std::array transports{Transport::shared, Transport::single_copy, Transport::messages};

template <class Range>
auto named(const Range& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, [](auto each) { return name_of(each); });
  return found == all.end() ? std::nullopt : std::optional{*found};
}

bool spans_nodes(const CollectiveJob& job) { return std::ranges::max(job.nodes) > 0; }

/// Sending messages within a node is to treat each rank as a node.
std::vector<int> nodes_for(const CollectiveJob& job, Transport transport) {
  return transport == Transport::messages ? nodes_in_blocks(static_cast<int>(job.nodes.size()), 1)
                                          : job.nodes;
}

int shares_for(const CollectiveJob& job, Transport transport, comm::Algorithm algorithm) {
  // Only collectives whose input and output are one block have shares.
  return comm::default_shares(job.collective, algorithm, static_cast<int>(job.nodes.size()),
                              static_cast<std::size_t>(job.bytes),
                              transport == Transport::messages || spans_nodes(job));
}

}  // namespace

std::string_view name_of(Transport transport) {
  constexpr std::array names{"shared", "single_copy", "messages"};
  return names.at(static_cast<std::size_t>(transport));
}

std::vector<int> nodes_in_blocks(int ranks, int ranks_per_node) {
  std::vector<int> nodes(ranks);
  for (int rank = 0; rank < ranks; ++rank) nodes[rank] = rank / ranks_per_node;
  return nodes;
}

std::vector<CollectiveRun> collective_runs(const std::vector<ResultFile>& files) {
  constexpr std::string_view family = "collective/";
  std::vector<CollectiveRun> runs;
  for (const Observation& seen : observations(files, family)) {
    const Result& result = *seen.result;
    const auto detail = [&](const char* name) {
      return field<std::string>(result.details, name).value_or("");
    };
    const auto collective = named(comm::all_collectives, result.benchmark.substr(family.size()));
    const auto transport = named(transports, detail("transport"));
    if (!collective || !transport || result.ranks < 2 || result.ranks > most_played_ranks) continue;
    const auto algorithm = named(algorithms_for(*collective), detail("algorithm"));
    if (!algorithm || seen.count("stride") != 1 || seen.count("bytes", 0) == 0) continue;
    // Such a broadcast runs no schedule, and a GPU's other single copies are of staged data.
    const bool is_split = collective == comm::Collective::broadcast &&
                          algorithm == comm::Algorithm::flat && result.ranks == 2;
    if (transport == Transport::single_copy && (is_split || seen.machine->gpu)) continue;
    runs.push_back({{*collective, seen.count("bytes"), seen.nodes()},
                    {*transport, algorithm, seen.count("chunk_bytes"),
                     static_cast<int>(seen.count("shares", 0, result.ranks))},
                    seen.seconds});
  }
  return runs;
}

FitQuality CollectiveModel::fit_to(std::span<const CollectiveRun> runs, const Caches& caches) {
  node = {.call = 2e-7,
          .round = 1e-7,
          .copy = 2e-11,

          .miss = 5e-11,
          .memory = 1e-11,
          .reduce = 5e-11,
          .crowding = 0.02,
          .caches = caches};
  std::vector<double*> unknowns{&node.call, &node.round,  &node.copy,    &node.reduce,
                                &node.miss, &node.memory, &node.crowding};
  const auto use = [&](Transport transport) {
    const double hop = transport == Transport::shared ? 2e-7 : 1e-6;
    const auto [entry, is_new] =
        links.try_emplace(transport, LinkCosts{hop, hop / 4, hop / 20, 1e-10, 5e-11, hop, hop});
    LinkCosts& link = entry->second;
    if (is_new) {
      unknowns.insert(unknowns.end(), {&link.latency, &link.overhead, &link.fan_out, &link.read,
                                       &link.write, &link.read_ramp, &link.write_ramp});
    }
  };
  std::vector<double> measured;
  std::map<CollectiveJob, double> fastest;
  for (const CollectiveRun& run : runs) {
    use(run.way.transport);
    if (spans_nodes(run.job)) use(Transport::messages);
    measured.push_back(run.seconds);
    double& least = fastest.try_emplace(run.job, run.seconds).first->second;
    least = std::min(least, run.seconds);
  }
  std::vector<const ScheduleProfile*> played;
  std::vector<double> weights;
  for (const CollectiveRun& run : runs) {
    played.push_back(&profile(run.job, run.way));
    // The model is for choosing, so it has to be right about the ways that come near the best.
    weights.push_back(fastest.at(run.job) / run.seconds);
  }
  return {runs.size(), fit(
                           unknowns, measured,
                           [&](std::size_t i) {
                             const auto& [job, way, seconds] = runs[i];
                             return played[i]->seconds(costs_for(job, way.transport),
                                                       static_cast<double>(job.bytes),
                                                       static_cast<double>(way.chunk_bytes));
                           },
                           weights)};
}

ScheduleCosts CollectiveModel::costs_for(const CollectiveJob& job, Transport transport) const {
  const auto link = [&](Transport which) {
    if (const auto found = links.find(which); found != links.end()) return found->second;
    throw InputError{"the costs of transport '{}' are unknown; give results that use it, or {}",
                     name_of(which),
                     which == Transport::messages ? "--network-latency and --network-bandwidth"
                                                  : "--latency and --bandwidth"};
  };
  const bool far = spans_nodes(job) || transport == Transport::messages;
  return {node, link(transport), far ? link(Transport::messages) : LinkCosts{}};
}

const ScheduleProfile& CollectiveModel::profile(const CollectiveJob& job, const CollectiveWay& way,
                                                const comm::Schedule* schedule) {
  const std::vector<int> nodes = nodes_for(job, way.transport);
  const Key key{job.collective, nodes, way.transport, way.algorithm, way.shares};
  if (const auto found = profiles_.find(key); found != profiles_.end()) return found->second;
  const Inputs inputs = way.transport == Transport::single_copy ? Inputs::lent : Inputs::copied;
  const comm::Schedule played = schedule != nullptr
                                    ? *schedule
                                    : comm::generate({.collective = job.collective,
                                                      .algorithm = way.algorithm.value(),
                                                      .ranks = static_cast<int>(nodes.size()),
                                                      .nodes = nodes,
                                                      .shares = way.shares});
  return profiles_.try_emplace(key, played, nodes, inputs).first->second;
}

double CollectiveModel::seconds(const CollectiveJob& job, const CollectiveWay& way) {
  return profile(job, way).seconds(costs_for(job, way.transport), static_cast<double>(job.bytes),
                                   static_cast<double>(way.chunk_bytes));
}

std::int64_t CollectiveModel::longest_chunk(const CollectiveJob& job, const CollectiveWay& way) {
  return static_cast<std::int64_t>(profile(job, way).longest_slice(static_cast<double>(job.bytes)));
}

std::vector<CollectiveModel::Choice> CollectiveModel::rank_ways(const CollectiveJob& job,
                                                                const comm::Schedule* schedule) {
  std::vector<std::optional<comm::Algorithm>> algorithms{std::nullopt};
  if (schedule == nullptr) {
    algorithms.assign(algorithms_for(job.collective).begin(), algorithms_for(job.collective).end());
  }
  std::vector<Choice> choices;
  for (const auto algorithm : algorithms) {
    std::optional<Choice> best;
    for (const auto& [transport, link] : links) {
      if (transport == Transport::single_copy && reduces(job.collective)) continue;
      // Ranks that share a node's link to the network cannot each act as a node.
      if (transport == Transport::messages && spans_nodes(job) && links.size() > 1) continue;
      CollectiveWay way{transport, algorithm, 0,
                        algorithm ? shares_for(job, transport, *algorithm) : 0};
      profile(job, way, schedule);  // from here on it is known by the way alone
      const std::int64_t longest = longest_chunk(job, way);
      for (std::int64_t chunk = 4096; way.chunk_bytes < longest; chunk *= 2) {
        way.chunk_bytes = std::min(chunk, longest);
        const double time = seconds(job, way);
        if (!best || time < best->seconds) best = {way, time};
      }
    }
    if (!best)
      throw InputError{"no transport with known costs can run a {}", name_of(job.collective)};
    choices.push_back(*best);
  }
  std::ranges::stable_sort(choices, {}, &Choice::seconds);
  return choices;
}

}  // namespace portolan::bench::model
