#include <portolan/bench/report/compare/comparison.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <portolan/bench/report/compare/noise.hpp>
#include <portolan/bench/report/reading.hpp>

namespace portolan::bench::report {
namespace {

using Results = std::vector<const Result*>;

std::string key_of(const Result& result) {
  // The ranks that share a node's work do not change what the node is asked to do.
  return label(result.benchmark, result.params) + '\n' +
         (result.node.empty() ? std::to_string(result.ranks) : "");
}

/// The baseline's results for one benchmark, setting and number of ranks.
struct Runs {
  std::unordered_map<std::string_view, Results> by_node;
  Results all;
  bool matched = false;

  /// A node is held against itself, and a node that is new against all the old ones.
  [[nodiscard]] const Results& for_node(const std::string& node) const {
    const auto own = by_node.find(node);
    return own == by_node.end() ? all : own->second;
  }
};

bool comparable(const Result& old, const Result& now) {
  const auto before = headline(old);
  const auto after = headline(now);
  return before && after && before->metric == after->metric && before->unit == after->unit;
}

/// The verdict from statuses alone.
Verdict status_verdict(const Results& old, Status now) {
  const auto was = [&](Status status) {
    return std::ranges::find(old, status, &Result::status) != old.end();
  };
  if (now == Status::failed) {
    return was(Status::failed) && !was(Status::passed) ? Verdict::still_fails : Verdict::fails;
  }
  if (old.empty()) return Verdict::appeared;
  if (now == Status::skipped) return was(Status::passed) ? Verdict::skips : Verdict::same;
  return was(Status::passed) ? Verdict::same : Verdict::mended;
}

void judge(Change& change, const Match& match, double noise, double threshold) {
  const double shift = match.shift();
  change.old = &match.typical_old();
  change.slowdown = std::exp(shift);
  change.noise = std::exp(noise);
  if (std::abs(shift) <= std::log1p(threshold)) return;
  if (std::abs(shift) <= noise) {
    change.verdict = Verdict::unsure;
  } else {
    change.verdict = shift > 0 ? Verdict::slower : Verdict::faster;
  }
}

}  // namespace

std::vector<Change> compare(Sources baseline, const ResultFile& now, double threshold) {
  std::unordered_map<std::string, Runs> old;
  std::vector<const Runs*> in_order;
  for (const Source& source : baseline) {
    for (const Result& result : source.file.results) {
      Runs& runs = old[key_of(result)];
      if (runs.all.empty()) in_order.push_back(&runs);
      runs.all.push_back(&result);
      runs.by_node[result.node].push_back(&result);
    }
  }

  std::vector<Change> changes;
  std::vector<Match> matches;
  std::vector<std::size_t> change_of_match;
  for (const Result& result : now.results) {
    Runs& runs = old[key_of(result)];
    runs.matched = true;
    const Results& before = runs.for_node(result.node);
    changes.push_back({.verdict = status_verdict(before, result.status),
                       .old = before.empty() ? nullptr : before.front(),
                       .now = &result});
    Match match{.old = before, .now = &result};
    std::erase_if(match.old, [&](const Result* run) { return !comparable(*run, result); });
    if (match.old.empty()) continue;
    std::ranges::sort(match.old, {}, [](const Result* run) { return cost_of(*run); });
    matches.push_back(std::move(match));
    change_of_match.push_back(changes.size() - 1);
  }

  const std::vector<double> noise = noise_of(matches, now.machine);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    judge(changes[change_of_match[i]], matches[i], noise[i], threshold);
  }
  for (const Runs* runs : in_order) {
    if (!runs->matched) changes.push_back({.verdict = Verdict::vanished, .old = runs->all.front()});
  }
  return changes;
}

bool is_regression(const Change& change, const Gate& gate) {
  using enum Verdict;
  const Verdict verdict = change.verdict;
  return verdict == fails || verdict == slower ||
         (gate.strict && (verdict == skips || verdict == vanished));
}

}  // namespace portolan::bench::report
