#include <algorithm>

#include <fmt/core.h>

#include <portolan/bench/report/findings/findings.hpp>
#include <portolan/bench/report/gain.hpp>
#include <portolan/bench/report/links.hpp>
#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

using Findings = std::vector<Finding>;

/// The method name of the plain MPI baseline when it is handed device pointers.
constexpr std::string_view gpu_aware = "mpi_device";

std::string times(double factor) { return fmt::format("{:.{}f}x", factor, factor < 9.95 ? 1 : 0); }

/// "3.1x as fast as", "2.0x slower than"
std::string against(double factor) {
  return factor >= 0.95 ? times(factor) + " as fast as" : times(1 / factor) + " slower than";
}

std::string text_param(const Result& result, std::string_view name) {
  return field<std::string>(result.params, name).value_or("");
}

/// The best method at the most ranks. One that skipped some sizes cannot win on the rest.
void add_gain(Findings& findings, const std::vector<Contest>& all, std::string_view benchmark,
              Finding finding) {
  const Contest* best = nullptr;
  const auto merit = [](const Contest& c) { return std::tuple{c.ranks, c.gains.size(), c.mean()}; };
  for (const Contest& contest : all) {
    if (contest.benchmark != benchmark || contest.method == gpu_aware) continue;
    if (best == nullptr || merit(contest) > merit(*best)) best = &contest;
  }
  if (best == nullptr) return;
  const Gain& top = *std::ranges::max_element(best->gains, {}, &Gain::factor);
  const bool swept = best->gains.size() > 1;
  finding.figure = times(best->mean()) + " plain MPI";
  finding.text = fmt::format("At {}, method={} is {} plain MPI {} {}", counted(best->ranks, "rank"),
                             best->method, against(best->mean()), swept ? "on average from" : "at",
                             best->gains.front().size.text());
  if (swept) {
    finding.text += fmt::format(" to {}, and best at {} with {}", best->gains.back().size.text(),
                                top.size.text(), times(top.factor));
  }
  const std::string choice = choice_of(*top.result);
  finding.text += choice.empty() ? "." : fmt::format(", where it picks '{}'.", choice);
  if (best->mean() < 0.95) finding.tone = Finding::Tone::warning;
  findings.push_back(std::move(finding));
}

void add_gpu_aware(Findings& findings, const ResultFile& file, const std::vector<Contest>& all) {
  if (!file.machine.gpu) return;
  Finding finding{.section = "collectives", .topic = "GPU-aware MPI"};
  std::vector<std::string> parts;
  std::size_t wins = 0;
  for (const Contest& contest : all) {
    if (contest.method != gpu_aware) continue;
    parts.push_back(fmt::format("{} staging in {}", against(contest.mean()), contest.benchmark));
    wins += contest.mean() > 1.05 ? 1 : 0;
  }
  const auto refused = std::ranges::find_if(file.results, [](const Result& r) {
    return r.status == Status::skipped &&
           (text_param(r, "method") == gpu_aware ||
            (r.benchmark.starts_with("p2p/") && text_param(r, "memory") == "device"));
  });
  if (!parts.empty()) {
    finding.figure = wins == parts.size() ? "Helps" : wins > 0 ? "Mixed" : "Does not help";
    finding.text = fmt::format("Handing MPI device pointers is {}.", listed(parts, 3));
  } else if (refused != file.results.end()) {
    finding.figure = "Not available";
    finding.text =
        fmt::format("Runs that hand MPI device pointers were skipped: {}.", refused->reason);
  } else {
    return;
  }
  findings.push_back(std::move(finding));
}

void add_synchronisation(Findings& findings, const ResultFile& file) {
  // The least time of each method at the smallest size.
  std::map<std::string, std::pair<double, double>> methods;
  for (const Result& result : file.results) {
    const auto latency = result.metric("latency");
    const auto size = size_of(result);
    if (result.benchmark != "rma/put_latency" || !latency || !size) continue;
    const std::pair entry{size->value, *latency * 1e-9};
    auto& kept = methods.try_emplace(text_param(result, "method"), entry).first->second;
    kept = std::min(kept, entry);
  }
  if (methods.size() < 2) return;
  std::vector<std::pair<std::pair<double, double>, std::string>> order;
  order.reserve(methods.size());
  for (const auto& [method, entry] : methods) order.emplace_back(entry, method);
  std::ranges::sort(order);
  std::vector<std::string> parts;
  parts.reserve(order.size());
  for (const auto& [entry, method] : order) {
    parts.push_back(fmt::format("{} with {}", readable_seconds(entry.second), method));
  }
  findings.push_back({"one-sided", "Cheapest sync", order.front().second,
                      fmt::format("A one-sided put of {} completes in {}.",
                                  readable_bytes(order.front().first.first), listed(parts, 5))});
}

void add_progress(Findings& findings, const ResultFile& file) {
  std::vector<std::string> stalls;
  std::size_t cases = 0;
  for (const Result& result : file.results) {
    const auto progresses = field<bool>(result.details, "progresses");
    if (result.benchmark != "rma/passive_progress" || result.status != Status::passed ||
        !progresses) {
      continue;
    }
    ++cases;
    if (*progresses) continue;
    stalls.push_back(fmt::format("{} with window={}", text_param(result, "operation"),
                                 text_param(result, "window")));
  }
  if (cases == 0) return;
  Finding finding{"one-sided", "Passive progress", "Yes",
                  "One-sided operations finish while their target computes outside MPI."};
  if (stalls.size() == cases) {
    finding.figure = "No";
    finding.text = "One-sided operations wait until their target calls MPI.";
  } else if (!stalls.empty()) {
    finding.figure = "In part";
    finding.text = fmt::format("{} of {} one-sided cases wait until their target calls MPI: {}.",
                               stalls.size(), cases, listed(stalls, 3));
  }
  findings.push_back(std::move(finding));
}

void add_links(Findings& findings, const ResultFile& file) {
  const auto extent = [](const Result& r) {
    return std::pair{r.ranks, size_of(r).value_or(Size{}).value};
  };
  const Result* widest = nullptr;
  for (const Result& result : file.results) {
    if (link_matrix(result, "latency") == nullptr) continue;
    if (widest == nullptr || extent(result) > extent(*widest)) widest = &result;
  }
  if (widest == nullptr) return;
  const auto latency = read(*widest, "latency");
  const auto bandwidth = read(*widest, "bandwidth");
  Finding finding{.section = "links", .topic = "Links", .figure = "None slow"};
  if (latency && bandwidth) {
    finding.text = fmt::format("The median link among {} ranks takes {} and carries {}. ",
                               widest->ranks, latency->text(), bandwidth->text());
  }
  std::vector<std::string> names;
  for (const SlowLink& link : find_slow_links(file.machine, *widest)) {
    names.push_back(fmt::format("{} to {} ({} worse in {})", link.from, link.to, times(link.factor),
                                link.metric));
  }
  if (names.empty()) {
    finding.text += fmt::format("None is over {:.0f}x worse than its peers.", slow_link_factor);
  } else {
    finding.figure = fmt::format("{} slow", names.size());
    finding.text += fmt::format("Slow: rank {}.", listed(names, 2));
    finding.tone = Finding::Tone::warning;
  }
  findings.push_back(std::move(finding));
}

}  // namespace

std::vector<Finding> communication_findings(const ResultFile& file) {
  const auto all = contests(file, "mpi");
  Findings findings;
  add_gain(findings, all, "halo/exchange", {"halo", "Halo exchange"});
  add_gain(findings, all, "collective/broadcast", {"collectives", "Broadcast"});
  add_gain(findings, all, "collective/allreduce", {"collectives", "Allreduce"});
  add_gpu_aware(findings, file, all);
  add_synchronisation(findings, file);
  add_progress(findings, file);
  add_links(findings, file);
  return findings;
}

}  // namespace portolan::bench::report
