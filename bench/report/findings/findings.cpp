#include <portolan/bench/report/findings/findings.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// The benchmarks that have a result for which `holds` is true, and how many such results.
template <class Predicate>
std::pair<std::vector<std::string>, std::int64_t> benchmarks_where(const ResultFile& file,
                                                                   const Predicate& holds) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  std::int64_t count = 0;
  for (const Result& result : file.results) {
    if (!holds(result)) continue;
    ++count;
    if (seen.insert(result.benchmark).second) names.push_back(result.benchmark);
  }
  return {names, count};
}

}  // namespace

bool is_noisy(const Result& result) {
  return result.seconds && result.seconds->uncertainty() > 0.1;
}

Finding checks_finding(const ResultFile& file) {
  const auto [failing, failed] =
      benchmarks_where(file, [](const Result& r) { return r.status == Status::failed; });
  const auto [shaky, noisy] = benchmarks_where(file, is_noisy);
  const auto passed = std::ranges::count(file.results, Status::passed, &Result::status);
  const auto skipped = std::ssize(file.results) - passed - failed;

  Finding finding{
      .section = "results", .topic = "Checks", .figure = fmt::format("{} passed", passed)};
  const bool restless = 4 * noisy > passed;
  if (restless) finding.figure = fmt::format("{} noisy", noisy);
  if (!file.complete) {
    finding.figure = "Incomplete";
    finding.text = "The run ended early. ";
  }
  if (failed > 0) {
    finding.figure = fmt::format("{} failed", failed);
    finding.text += fmt::format("{} of {} failed, in {}.", failed,
                                counted(passed + failed, "result"), listed(failing, 3));
  } else {
    finding.text += passed > 0 ? "No result failed its check." : "Nothing was measured.";
  }
  if (skipped > 0) finding.text += fmt::format(" {} could not run here.", skipped);
  if (noisy > 0) {
    finding.text += fmt::format(" {} {} noisy, with an interval beyond 10%, in {}.", noisy,
                                noisy == 1 ? "is" : "are", listed(shaky, 2));
  }
  if (failed > 0 || !file.complete || restless) finding.tone = Finding::Tone::warning;
  return finding;
}

std::string findings_text(const std::vector<Finding>& findings) {
  constexpr std::size_t width = 80;
  Table table;
  for (const Finding& finding : findings) {
    std::vector<std::string> lines{""};
    const std::string text = printable(finding.text);
    for (const std::string_view word : split(text, ' ')) {
      if (lines.back().size() + word.size() > width) lines.emplace_back();
      lines.back().append(word).append(" ");
    }
    std::string topic = finding.topic;
    for (const std::string& line : lines) table.add({std::exchange(topic, ""), line});
  }
  return table.text();
}

}  // namespace portolan::bench::report
