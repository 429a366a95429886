#include <portolan/bench/collective/schedule_command.hpp>

#include <portolan/bench/collective/case.hpp>
#include <portolan/bench/results/files.hpp>
#include <portolan/comm/schedule/check.hpp>
#include <portolan/comm/schedule/json/json.hpp>

namespace portolan::bench {

comm::Schedule load_schedule(const std::filesystem::path& file) {
  try {
    return comm::schedule_from_json(read_file(file));
  } catch (const comm::ScheduleError& error) {
    throw InputError{"{}: {}", file.string(), error.what()};
  }
}

ExitStatus schedule_command(const ScheduleArguments& arguments) {
  if (arguments.file_to_check) {
    const comm::Schedule schedule = load_schedule(*arguments.file_to_check);
    std::size_t steps = 0;
    for (const auto& table : schedule.steps) steps += table.size();
    fmt::print("a right {} on {} ranks in {} steps, with no deadlock and no race\n",
               name_of(schedule.collective), schedule.ranks(), steps);
    return ExitStatus::good;
  }
  if (!arguments.name) throw InputError{"name a collective, or give --check FILE"};
  const comm::Collective collective = collective_named(*arguments.name);
  const comm::Algorithm algorithm =
      value_named(algorithm_names(collective), arguments.algorithm,
                  fmt::format("algorithm of {}", name_of(collective)));
  try {
    fmt::print("{}", to_json(comm::generate({collective, algorithm, arguments.ranks, arguments.root,
                                             arguments.nodes})));
  } catch (const std::invalid_argument& error) {
    throw InputError{"{}", error.what()};
  }
  return ExitStatus::good;
}

}  // namespace portolan::bench
