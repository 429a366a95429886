#include <portolan/bench/report/facts.hpp>
#include <portolan/bench/report/sections/sections.hpp>

namespace portolan::bench::report {

Section machine_section(Sources sources) {
  Listing repeat{.title = "How to repeat the run",
                 .caption =
                     "Use the versions, flags and environment variables below. A run that a "
                     "launcher started needs the same ranks again.",
                 .columns = {{"Machine"}, {"Command", Column::Kind::code}}};
  Listing machine{.title = "Hardware, build and settings", .columns = {{"", Column::Kind::name}}};
  std::vector<const Machine*> machines;
  for (const Source& source : sources) {
    if (!source.file.command.empty()) repeat.rows.push_back({{source.name, source.file.command}});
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
