#include <portolan/bench/report/sections/sections.hpp>

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// Warnings first.
std::vector<Finding> all_findings(const ResultFile& file) {
  std::vector<Finding> findings = node_findings(file);
  std::ranges::move(communication_findings(file), std::back_inserter(findings));
  findings.push_back(checks_finding(file));
  std::ranges::stable_partition(findings,
                                [](const Finding& f) { return f.tone == Finding::Tone::warning; });
  return findings;
}

std::string subtitle(const Machine& machine) {
  std::string text = machine.host;
  const auto add = [&](std::string_view prefix, const std::string& part) {
    if (!part.empty()) text += fmt::format("{}{}{}", text.empty() ? "" : "  ·  ", prefix, part);
  };
  add("", machine.date.substr(0, machine.date.find('T')));
  for (const auto& [key, prefix] :
       {std::pair{"kokkos", "Kokkos "}, {"mpi", ""}, {"compiler", ""}}) {
    if (machine.software.contains(key)) add(prefix, machine.software.at(key));
  }
  return text;
}

}  // namespace

Page make_page(Sources sources) {
  Page page{.title = sources.front().name, .subtitle = subtitle(sources.front().file.machine)};
  std::vector<std::string> names;
  for (const Source& source : sources) {
    const std::string platform = platform_name(source.file.machine);
    if (std::ranges::count(names, platform) == 0) names.push_back(platform);
    page.summaries.push_back({sources.size() > 1 ? source.name : "", all_findings(source.file)});
  }
  if (sources.size() > 1) {
    page.title = fmt::format("{} runs side by side", sources.size());
    page.subtitle = listed(names, 4);
  }
  const Portability study = sources.size() > 1 ? portability_of(sources) : Portability{};
  if (auto across = portability_findings(study); !across.empty()) {
    page.summaries.insert(page.summaries.begin(), {"", std::move(across)});
  }
  page.sections.push_back(roofline_section(sources));
  page.sections.push_back(memory_section(sources));
  page.sections.push_back(portability_section(study));
  for (const auto section : {halo_section, collectives_section, one_sided_section, links_section,
                             results_section, machine_section}) {
    page.sections.push_back(section(sources));
  }
  return page;
}

}  // namespace portolan::bench::report
