// The command line of `portolan`. Each command's work is a function in a file of its own.

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>

#include <CLI/CLI.hpp>

#include <portolan/bench/cli/list.hpp>
#include <portolan/bench/cli/run.hpp>
#include <portolan/bench/cli/survey.hpp>
#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/report/commands.hpp>

namespace portolan::bench {
namespace {

/// The commands, and which of them the user chose.
class Commands {
 public:
  explicit Commands(CLI::App& app) : app_{&app} {}

  /// Declares a command. Returns it, and the arguments that its options are to fill in.
  template <class Arguments>
  std::pair<CLI::App&, Arguments&> add(const std::string& name, const std::string& summary,
                                       const std::string& examples,
                                       ExitStatus (*function)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App* command = app_->add_subcommand(name, summary);
    command->footer("Examples:\n" + examples);
    command->callback([=, this] { chosen_ = [=] { return function(*arguments); }; });
    return {*command, *arguments};
  }

  [[nodiscard]] ExitStatus run_chosen() const {
    if (!chosen_) throw InputError{"no command given\n\n{}", app_->help()};
    return chosen_();
  }

 private:
  CLI::App* app_;
  std::function<ExitStatus()> chosen_;
};

/// The command line as one text that a shell reads back as the same words.
std::string as_typed(int argc, char** argv) {
  std::string text = "portolan";
  for (const std::string& word : std::vector<std::string>{argv + 1, argv + argc}) {
    const bool plain = std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view{"-_=,.:/+"}.find(static_cast<char>(letter)) != std::string_view::npos;
    });
    text += ' ';
    text += plain && !word.empty()
                ? word
                : '\'' + CLI::detail::find_and_replace(word, "'", "'\\''") + '\'';
  }
  return text;
}

void add_sampling_options(CLI::App& command, SamplingOptions& options) {
  command.add_option("--seconds", options.seconds, "The most time to sample each point for")
      ->check(CLI::Range(1e-6, 86400.0));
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
      ->check(CLI::Range(0.1, 86400.0))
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

void add_compare(Commands& commands) {
  auto [command, arguments] =
      commands.add("compare", "List what changed beyond noise; exits 1 on a regression",
                   "  portolan compare old/results.json new/results.json\n"
                   "  portolan compare monday tuesday wednesday today --strict",
                   compare_command);
  command
      .add_option("FILE", arguments.files,
                  "OLD, then NEW: result files or survey folders. Several OLD are repeats of one "
                  "baseline, and show how much each figure varies between runs")
      ->required()
      ->expected(2, CLI::detail::expected_max_vector_size);
  command.add_option("--threshold", arguments.threshold_percent, "The least change that counts")
      ->type_name("PERCENT")
      ->capture_default_str();
  command.add_flag("--strict", arguments.strict, "Results that vanished or now skip count too");
  command.add_flag("--all", arguments.all, "List every change, those within the noise too");
}

void add_report(Commands& commands) {
  auto [command, arguments] = commands.add("report", "Draw one page for one or many result files",
                                           "  portolan report chart/results.json -o chart.html\n"
                                           "  portolan report cpu.json gpu.json -o both.html",
                                           report_command);
  command.add_option("FILE", arguments.files, "Result files or survey folders")->required();
  command.add_option("-o,--output", arguments.output, "The page to write")
      ->type_name("FILE.html")
      ->capture_default_str();
}

void add_export(Commands& commands) {
  auto [command, arguments] = commands.add("export", "Write results as a table for other tools",
                                           "  portolan export results.json --csv > results.csv\n"
                                           "  portolan export cpu.json gpu.json --p3 -o p3.csv",
                                           export_command);
  command.add_option("FILE", arguments.files, "Result files or survey folders")->required();
  auto* format = command.add_option_group("Format")->require_option(1);
  format->add_flag("--csv")->description("Tidy CSV: a row for each metric");
  format->add_flag("--p3", arguments.p3,
                   "CSV for Intel's P3 Analysis Library; lower fom is better");
  command.add_option("-o,--output", arguments.output, "Write here, not to stdout")
      ->type_name("FILE.csv");
}

ExitStatus run_program(int argc, char** argv) {
  undo_default_binding(argv);
  CLI::App app{"Charts a machine: bytes, flops, latency and communication, every figure checked.",
               "portolan"};
  app.set_version_flag("--version", std::string{"portolan "} + build_info::version);
  app.require_subcommand(0, 1);
  app.footer("Start with 'portolan survey'. 'portolan COMMAND --help' gives examples.");
  Commands commands{app};
  const std::string typed = as_typed(argc, argv);
  add_survey(commands, typed, {argv + 1, argv + argc});
  add_list(commands);
  add_run(commands, typed);
  add_compare(commands);
  add_report(commands);
  add_export(commands);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (is_first_process()) app.exit(request);
    return ExitStatus::good;
  } catch (const CLI::ParseError& error) {
    throw InputError{"{}; see --help", error.what()};
  }
  return commands.run_chosen();
}

}  // namespace
}  // namespace portolan::bench

int main(int argc, char** argv) {
  return portolan::bench::guarded(portolan::bench::run_program, argc, argv);
}
