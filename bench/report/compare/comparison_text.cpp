#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include <portolan/bench/report/compare/comparison.hpp>
#include <portolan/bench/report/facts.hpp>
#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

constexpr std::size_t brief_rows = 20;

struct Kind {
  Verdict verdict;
  const char* heading;
  const char* tally;
};

/// Regressions come last, where a terminal leaves them in sight.
constexpr std::array kinds{Kind{Verdict::unsure, "Moved, but within the noise", "within the noise"},
                           Kind{Verdict::faster, "Faster", "faster"},
                           Kind{Verdict::mended, "Now passes", "now passing"},
                           Kind{Verdict::appeared, "Appeared", "appeared"},
                           Kind{Verdict::vanished, "Vanished", "vanished"},
                           Kind{Verdict::skips, "Now skipped", "now skipped"},
                           Kind{Verdict::still_fails, "Still fails", "still failing"},
                           Kind{Verdict::slower, "Slower", "slower"},
                           Kind{Verdict::fails, "Now fails", "now failing"}};

std::string machine_text(const Machine& old, const Machine& now) {
  Table table;
  bool differ = false;
  for (const auto& [name, values, passing] : facts_of({&old, &now})) {
    if (passing || values[0] == values[1]) continue;
    differ = true;
    const auto shown = [](const std::string& text) { return text.empty() ? "(none)" : text; };
    table.add({printable(name), printable(shown(values[0]) + "  ->  " + shown(values[1]))});
  }
  return differ ? "The machines or builds differ:\n" + table.text("  ")
                : "The machines and builds are alike.\n";
}

std::string name_of(const Result& result) {
  std::string name = label(result.benchmark, result.params);
  if (!result.node.empty()) return printable(name + " on " + result.node);
  return printable(result.ranks > 1 ? name + " at " + counted(result.ranks, "rank") : name);
}

std::string figure_of(const Result& result) {
  const auto figure = headline(result);
  return printable(figure ? figure->text() : std::string{to_string(result.status)});
}

std::string table_of(std::vector<const Change*> changes, std::size_t most) {
  std::ranges::stable_sort(changes, std::greater{},
                           [](const Change* c) { return std::abs(std::log(c->slowdown)); });
  const bool moved = changes.front()->slowdown != 1;
  Table table{moved ? "rrrr" : "r"};
  if (moved) table.add({"time", "noise", "old", "new"});
  for (const Change* change : std::span{changes}.first(std::min(most, changes.size()))) {
    const Result& result = change->now != nullptr ? *change->now : *change->old;
    if (moved) {
      table.add({fmt::format("{:+.1f}%", 100 * (change->slowdown - 1)), percent(change->noise - 1),
                 figure_of(*change->old), figure_of(result), name_of(result)});
    } else {
      table.add({figure_of(result),
                 name_of(result) + (result.reason.empty() ? "" : ": " + printable(result.reason))});
    }
  }
  return table.text("  ") +
         (changes.size() > most
              ? fmt::format("  and {} more; --all lists them\n", changes.size() - most)
              : "");
}

}  // namespace

std::string comparison_text(Sources baseline, const Source& now, const std::vector<Change>& changes,
                            const Gate& gate, Listed listed) {
  std::string text = machine_text(baseline.back().file.machine, now.file.machine);
  if (!now.file.complete) {
    text += "The new run ended early, so what it lacks counts as a regression.\n";
  }
  std::string tallies = fmt::format("{} unchanged to within {}",
                                    std::ranges::count(changes, Verdict::same, &Change::verdict),
                                    percent(gate.threshold));
  for (const auto& [verdict, heading, tally] : kinds) {
    std::vector<const Change*> chosen;
    for (const Change& change : changes) {
      if (change.verdict == verdict) chosen.push_back(&change);
    }
    if (chosen.empty()) continue;
    tallies += fmt::format(", {} {}", chosen.size(), tally);
    const bool fully = listed == Listed::fully;
    if (verdict == Verdict::unsure && !fully) continue;
    text += fmt::format("\n{}:\n{}", heading, table_of(chosen, fully ? chosen.size() : brief_rows));
  }
  const auto regressions =
      std::ranges::count_if(changes, [&](const Change& c) { return is_regression(c, gate); });
  return text + fmt::format("\n{}: {}.\n",
                            regressions > 0 ? counted(regressions, "regression") : "No regression",
                            tallies);
}

}  // namespace portolan::bench::report
