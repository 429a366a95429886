#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include <portolan/bench/report/portability.hpp>
#include <portolan/bench/report/sections/sections.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// "A" for the first platform.
std::string letter(std::size_t platform) {
  if (platform >= 26) return std::to_string(platform + 1);
  return {static_cast<char>('A' + platform)};
}

std::string name_of(const Implementation& code) {
  return code.application == "default" ? code.problem : code.problem + ' ' + code.application;
}

/// The platforms from best to worst, and the metric over the best one, the best two, and so on.
void add_cascade(Plot& plot, const std::string& series, const std::vector<double>& efficiencies,
                 const Implementation& code, const Portability& study) {
  std::vector<std::size_t> order(efficiencies.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return efficiencies[i]; });
  Trace each{series};
  Trace so_far{series, "", Trace::Mark::guide};
  std::vector<double> best;
  for (const std::size_t platform : order) {
    best.push_back(efficiencies[platform]);
    const auto count = static_cast<double>(best.size());
    each.points.push_back({.x = count,
                           .y = 100 * best.back(),
                           .note = name_of(code) + "\non " + study.platforms[platform],
                           .tag = letter(platform)});
    so_far.points.push_back({.x = count,
                             .y = 100 * performance_portability(best),
                             .note = "PP over the best " + counted(std::ssize(best), "platform")});
  }
  plot.traces.push_back(std::move(each));
  plot.traces.push_back(std::move(so_far));
}

/// A plot for each benchmark, after one of the main kernels with the most portable code of each.
Figure cascade_figure(const Portability& study, Efficiency kind) {
  const Plot blank{.x = {"platforms, best first", "", Axis::Scale::count},
                   .y = {"efficiency", "%", Axis::Scale::share}};
  std::vector<Plot> plots;
  std::map<std::string_view, std::size_t> plot_of;
  std::map<std::string, std::pair<double, const Implementation*>> main_kernels;
  for (const Implementation& code : study.implementations) {
    const auto all = efficiencies(code, kind);
    if (all.empty()) continue;
    const auto [at, is_new] = plot_of.try_emplace(code.benchmark, plots.size());
    if (is_new) plots.emplace_back(blank).label = code.benchmark;
    Plot& plot = plots[at->second];
    const std::string settings = name_of(code).substr(code.benchmark.size());
    if (plot.traces.size() < 2 * most_series) add_cascade(plot, settings, all, code, study);

    const bool is_main = code.benchmark.starts_with("kernels/") || code.benchmark == "memory/triad";
    if (!is_main || code.problem.find("type=float") != std::string::npos ||
        code.application == "method=vendor" || code.application == "method=direct") {
      continue;
    }
    auto& [score, kept] = main_kernels[code.benchmark];
    if (kept != nullptr && performance_portability(all) <= score) continue;
    score = performance_portability(all);
    kept = &code;
  }
  if (main_kernels.size() > 1 && main_kernels.size() <= most_series) {
    Plot& overview = *plots.insert(plots.begin(), blank);
    overview.label = "Main kernels, in Kokkos alone";
    for (const auto& [benchmark, entry] : main_kernels) {
      add_cascade(overview, benchmark, efficiencies(*entry.second, kind), *entry.second, study);
    }
  }
  if (kind == Efficiency::architectural) {
    return {.title = "Architectural efficiency",
            .caption =
                "Solid lines give each platform's speed as a share of its measured roofline, best "
                "platform first. Dashed lines give PP over the platforms so far.",
            .plots = std::move(plots)};
  }
  return {.title = "Application efficiency",
          .caption =
              "Speed as a share of the platform's fastest implementation. A kernel with "
              "one implementation is its own best.",
          .plots = std::move(plots)};
}

Listing efficiency_listing(const Portability& study) {
  Listing listing{.title = "Efficiency and performance portability",
                  .caption =
                      "0% is a kernel that failed, was skipped or was not run there. A dash "
                      "means that a platform's roofs were not measured.",
                  .searchable = study.implementations.size() > 60,
                  .columns = {{"Kernel"}, {"Implementation"}}};
  for (const std::string_view kind : {"Arch.", "App."}) {
    for (std::size_t i = 0; i < study.platforms.size(); ++i) {
      listing.columns.push_back({fmt::format("{} {}", kind, letter(i)), Column::Kind::number});
    }
    listing.columns.push_back({fmt::format("{} PP", kind), Column::Kind::score});
  }
  for (const Implementation& code : study.implementations) {
    Row row{{code.problem, code.application}};
    for (const Efficiency kind : {Efficiency::architectural, Efficiency::application}) {
      const auto all = efficiencies(code, kind);
      for (std::size_t i = 0; i < study.platforms.size(); ++i) {
        row.cells.push_back(all.empty() ? "-" : percent(all[i]));
      }
      row.cells.push_back(all.empty() ? "-" : percent(performance_portability(all)));
    }
    listing.rows.push_back(std::move(row));
  }
  return listing;
}

}  // namespace

std::vector<Finding> portability_findings(const Portability& study) {
  std::vector<std::pair<double, const Implementation*>> scores;
  std::map<std::string_view, std::size_t> problems;
  for (const Implementation& code : study.implementations) {
    const auto all = efficiencies(code, Efficiency::architectural);
    if (all.size() < 2) continue;
    const std::pair entry{performance_portability(all), &code};
    const auto [at, is_new] = problems.try_emplace(code.problem, scores.size());
    if (is_new) scores.push_back(entry);
    scores[at->second] = std::max(scores[at->second], entry);
  }
  const auto stranded = std::erase_if(scores, [](const auto& entry) { return entry.first == 0; });
  if (scores.empty()) return {};
  std::ranges::sort(scores);
  const std::string typical = percent(scores[(scores.size() - 1) / 2].first);
  std::string text = fmt::format(
      "Among the {} that ran on all {} platforms, each in its most portable implementation, the "
      "median harmonic mean of architectural efficiency is {}. The lowest is {}, for {}.",
      counted(std::ssize(scores), "kernel"), study.platforms.size(), typical,
      percent(scores.front().first), scores.front().second->problem);
  if (stranded > 0) text += fmt::format(" {} more did not, which scores zero.", stranded);
  return {{"portability", "Performance portability", typical, text}};
}

Section portability_section(const Portability& study) {
  if (study.platforms.size() < 2) return {};
  std::vector<std::string> platforms;
  platforms.reserve(study.platforms.size());
  for (std::size_t i = 0; i < study.platforms.size(); ++i) {
    platforms.push_back(fmt::format("{} is {}", letter(i), study.platforms[i]));
  }
  return {.id = "portability",
          .title = "Portability",
          .intro = fmt::format("Pennycook's performance portability (PP) is the harmonic mean of a "
                               "kernel's efficiencies, and zero if a platform cannot run it. {}.",
                               listed(platforms, platforms.size())),
          .figures = {cascade_figure(study, Efficiency::architectural),
                      cascade_figure(study, Efficiency::application)},
          .listings = {efficiency_listing(study)}};
}

}  // namespace portolan::bench::report
