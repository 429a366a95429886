#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <map>

#include <portolan/bench/cli/list.hpp>
#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/cli/run.hpp>
#include <portolan/bench/cli/survey.hpp>

namespace portolan::bench {
namespace {

/// The command line as one text that a shell reads back as the same words.
std::string as_typed(const std::vector<std::string>& words) {
  std::string text = "portolan";
  for (const std::string& word : words) {
    const bool plain = std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view{"-_=,.:/+"}.find(static_cast<char>(letter)) != std::string_view::npos;
    });
    text += ' ';
    text += plain ? word : '\'' + CLI::detail::find_and_replace(word, "'", "'\\''") + '\'';
  }
  return text;
}

/// Up to a day. A range alone lets "nan" through.
CLI::Validator seconds_from(double least) {
  const auto refuse_nan = [](const std::string& text) {
    return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : "";
  };
  return CLI::Range{least, 86400.0} & CLI::Validator{refuse_nan, ""};
}

void add_sampling_options(CLI::App& command, SamplingOptions& options) {
  command.add_option("--seconds", options.seconds, "The most time to sample each point for")
      ->check(seconds_from(1e-6));
  const std::map<std::string, Start> starts{
      {"auto", Start::automatic}, {"clock", Start::clock}, {"barrier", Start::barrier}};
  command
      .add_option_function<std::string>(
          "--start",
          [starts, &start = options.start](const std::string& name) { start = starts.at(name); },
          "How ranks start a sample together; auto is the clock if each has a core")
      ->check(CLI::IsMember(starts));
  command
      .add_option("--watchdog", options.hang_seconds,
                  "End the run if ranks finish no sample for this many seconds")
      ->check(seconds_from(0.1))
      ->capture_default_str();
}

void add_survey(Commands& commands, const std::string& typed, std::vector<std::string> words) {
  auto [command, arguments] =
      commands.add("survey", "Chart this machine: a summary, results and a report",
                   "  portolan survey\n"
                   "  portolan survey -o chart --node-only\n"
                   "  srun -N 8 portolan survey -o acceptance",
                   survey_command);
  arguments.command = typed;
  arguments.words = std::move(words);
  // A survey that starts its own ranks repeats the user's words and adds -o and the hidden two.
  auto* output = command
                     .add_option("-o,--output", arguments.output,
                                 "The folder to write to (default: portolan-HOST-TIME)")
                     ->type_name("DIR")
                     ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  command.add_flag("--node-only", arguments.node_only, "Leave out communication");
  command.add_flag("--quick", arguments.quick, "Few sizes and samples: a test, not a chart");
  add_sampling_options(command, arguments.sampling);
  auto* resume = command.add_flag("--resume", arguments.resume, "Finish the survey in that folder")
                     ->needs(output);
  command.add_flag("--force", arguments.force, "Replace the survey in that folder")
      ->excludes(resume);
  command.add_option("--typed", arguments.command)->group("");
  command.add_option("--stage", arguments.stage)->group("");
}

void add_list(Commands& commands) {
  auto [command, arguments] = commands.add("list", "List the benchmarks and their axes",
                                           "  portolan list\n"
                                           "  portolan list 'memory/*' --axes",
                                           list_command);
  command.add_option("PATTERN", arguments.patterns, "Names, families or globs");
  command.add_flag("--axes", arguments.axes, "Describe each axis and its default values");
}

void add_run(Commands& commands, const std::string& typed) {
  auto [command, arguments] =
      commands.add("run", "Run chosen benchmarks",
                   "  portolan run memory/triad\n"
                   "  portolan run 'memory/*' -a bytes=1M:1G --quick -o memory.json\n"
                   "  mpirun -n 4 portolan run halo/exchange -a method=auto,mpi",
                   run_command);
  arguments.command = typed;
  command.add_option("PATTERN", arguments.patterns, "Names, families or globs")->required();
  command.add_option("-a,--axis", arguments.axes, "Values for an axis; may be repeated")
      ->type_name("AXIS=V1,V2")
      ->allow_extra_args(false);
  command.add_flag("--quick", arguments.quick, "Few values on each axis and few samples");
  add_sampling_options(command, arguments.sampling);
  auto* output = command.add_option("-o,--output", arguments.output, "Write the results here")
                     ->type_name("FILE.json");
  command.add_flag("--resume", arguments.resume, "Measure only what that file lacks")
      ->needs(output);
}

}  // namespace

void add_measuring_commands(Commands& commands, const std::vector<std::string>& words) {
  add_survey(commands, as_typed(words), words);
  add_list(commands);
  add_run(commands, as_typed(words));
}

}  // namespace portolan::bench
