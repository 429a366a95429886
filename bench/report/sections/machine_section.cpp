#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <portolan/bench/report/facts.hpp>
#include <portolan/bench/report/sections/sections.hpp>

namespace portolan::bench::report {
namespace {

/// The commands that build Portolan and run it as `file` was, a line each.
std::string recipe(const ResultFile& file) {
  static const std::map<std::string, std::string> presets{
      {"Serial", "serial"}, {"OpenMP", "openmp"}, {"Cuda", "cuda"}};
  // A survey that starts its own ranks leaves jobs of several sizes.
  const auto& bindings = file.machine.bindings;
  const int ranks = bindings.empty() ? 1 : bindings.front().ranks;
  const bool launched = ranks > 1 && std::ranges::all_of(bindings, [&](const Binding& binding) {
                          return binding.ranks == ranks;
                        });
  const std::string launcher = launched ? fmt::format("mpirun -n {} ", ranks) : "";
  const auto preset = presets.find(file.machine.backend);
  if (preset == presets.end()) return launcher + file.command;
  return fmt::format("cmake --preset {0} && cmake --build --preset {0}\n{1}build/{0}/bin/{2}",
                     preset->second, launcher, file.command);
}

}  // namespace

Section machine_section(Sources sources) {
  Listing repeat{.title = "How to repeat the run",
                 .caption = "With the versions, flags and environment variables below.",
                 .columns = {{"Machine"}, {"Commands", Column::Kind::code}}};
  Listing machine{.title = "Hardware, build and settings", .columns = {{"", Column::Kind::name}}};
  std::vector<const Machine*> machines;
  for (const Source& source : sources) {
    if (!source.file.command.empty()) repeat.rows.push_back({{source.name, recipe(source.file)}});
    machine.columns.push_back({source.name});
    machines.push_back(&source.file.machine);
  }
  for (Fact& fact : facts_of(machines)) {
    fact.values.insert(fact.values.begin(), fact.name);
    machine.rows.push_back({std::move(fact.values)});
  }
  return {.id = "machine", .title = "Machine", .listings = {repeat, machine}};
}

}  // namespace portolan::bench::report
