// The command line of `portolan`. Each command's work is a function in a file of its own.

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>

#include <CLI/CLI.hpp>

#include <portolan/bench/cli/list.hpp>
#include <portolan/bench/cli/run.hpp>
#include <portolan/bench/cli/survey.hpp>
#include <portolan/bench/collective/case.hpp>
#include <portolan/bench/collective/command.hpp>
#include <portolan/bench/collective/schedule_command.hpp>
#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/model/predict.hpp>
#include <portolan/bench/report/commands.hpp>

namespace portolan::bench {
namespace {

/// The commands, and which of them the user chose.
class Commands {
 public:
  explicit Commands(CLI::App& app) : app_{&app} {}

  /// Declares a command, within `group` if there is one. Returns it, and the arguments that its
  /// options are to fill in.
  template <class Arguments>
  std::pair<CLI::App&, Arguments&> add(const std::string& name, const std::string& summary,
                                       const std::string& examples,
                                       ExitStatus (*function)(const Arguments&),
                                       CLI::App* group = nullptr) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App* command = (group != nullptr ? group : app_)->add_subcommand(name, summary);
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

void add_collective_sweep(Commands& commands) {
  auto [command, arguments] =
      commands.add("collective", "Time a collective with the flags and the table of nccl-tests",
                   "  mpirun -n 4 portolan collective allreduce -b 8 -e 64M -f 2\n"
                   "  mpirun -n 4 portolan collective broadcast -b 1M -r 3 --method mpi\n"
                   "  mpirun -n 4 portolan collective allgather -b 4M --schedule mine.json",
                   collective_command);
  command.option_defaults()->always_capture_default();
  command
      .add_option("NAME", arguments.name,
                  "broadcast, reduce, allreduce, allgather, reduce_scatter or alltoall")
      ->required();
  command.add_option("-b,--minbytes", arguments.min_bytes, "The first size (32M)");
  command.add_option("-e,--maxbytes", arguments.max_bytes, "The last size (32M)");
  command.add_option("-i,--stepbytes", arguments.step_bytes, "What is added to get the next size");
  const CLI::Range from_one{1, 1'000'000};
  const CLI::Range from_zero{0, 1'000'000};
  command.add_option("-f,--stepfactor", arguments.step_factor, "If above 1, multiply instead")
      ->check(from_one);
  command.add_option("-n,--iters", arguments.iterations, "Timed calls")->check(from_one);
  command.add_option("-w,--warmup_iters", arguments.warm_up, "Untimed calls")->check(from_zero);
  command.add_option("-c,--check", arguments.check, "0 not to check")->check(from_zero);
  command.add_option("-o,--op", arguments.op, "sum, prod, min, max or all");
  command.add_option("-d,--datatype", arguments.type, "int8 to uint64, float, double or all");
  command.add_option("-r,--root", arguments.root, "A rank (0), or all");
  command
      .add_option("-a,--average", arguments.average,
                  "A call's time: 0 rank 0's, 1 the mean, 2 the least, 3 the most")
      ->check(CLI::Range(0, 3));
  command.add_option("-g,--ngpus", "GPUs for each rank; only 1")->check(CLI::Range(1, 1));
  command.add_option("-t,--nthreads", "Calling threads on each rank; only 1")
      ->check(CLI::Range(1, 1));
  command.add_option("--method", arguments.method, "auto, mpi or an algorithm");
  command.add_option("--transport", arguments.transport,
                     "auto, shared, single_copy, messages or staged");
  command.add_option("--chunk", arguments.chunk, "Bytes of a chunk that move at a time; 0 to pick");
  command.add_option("--schedule", arguments.schedule, "Run this schedule")->type_name("FILE.json");
}

void add_schedule(Commands& commands) {
  auto [command, arguments] =
      commands.add("schedule", "Print a collective's schedule as JSON, or check your own",
                   "  portolan schedule allreduce --algorithm ring --ranks 4 > mine.json\n"
                   "  portolan schedule broadcast --ranks 5 --nodes 0,0,0,1,1\n"
                   "  portolan schedule --check mine.json",
                   schedule_command);
  command.option_defaults()->always_capture_default();
  auto* name = command.add_option("NAME", arguments.name, "The collective");
  command.add_option("--algorithm", arguments.algorithm, "Its algorithm");
  command.add_option("--ranks", arguments.ranks, "The number of ranks")->check(CLI::Range(1, 1024));
  command.add_option("--root", arguments.root, "The root of a broadcast or reduce");
  command.add_option("--nodes", arguments.nodes, "Each rank's node, for two levels")
      ->delimiter(',');
  command
      .add_option("--check", arguments.file_to_check, "Prove this schedule right, or say why not")
      ->type_name("FILE.json")
      ->excludes(name);
}

template <class Arguments, std::string (*Predict)(const Arguments&)>
ExitStatus print_prediction(const Arguments& arguments) {
  fmt::print("{}", Predict(arguments));
  return ExitStatus::good;
}

void add_evidence_options(CLI::App& command, PredictFiles& files) {
  command.add_option("FILE", files.fit, "Result files or survey folders to fit the costs to");
  command.add_option("--against", files.against, "Hold the model against these results")
      ->type_name("FILE");
  command.option_defaults()->always_capture_default();
}

template <class Arguments>
void add_communication_options(CLI::App& command, Arguments& arguments) {
  command
      .add_option_function<std::string>(
          "--collective",
          [&arguments](const std::string& name) { arguments.collective = collective_named(name); },
          "allreduce, or another")
      ->type_name("NAME");
  command.add_option("--ranks", arguments.ranks, "How many")->check(CLI::Range(1, 1 << 30));
  command.add_option("--ranks-per-node", arguments.ranks_per_node, "By default, as measured")
      ->check(CLI::Range(1, 1 << 30));
  command.add_option("--latency", arguments.node.latency, "Within a node, in ns");
  command.add_option("--bandwidth", arguments.node.bandwidth,
                     "Between two ranks of a node, in GB/s");
  command.add_option("--network-latency", arguments.network.latency, "Between nodes, in ns");
  command.add_option("--network-bandwidth", arguments.network.bandwidth, "Between nodes, in GB/s");
}

void add_predict_tile(Commands& commands, CLI::App* predict) {
  auto [command, arguments] =
      commands.add("tile", "The time for each tile size, with and without double buffering",
                   "  portolan predict tile chart --workload 1G --steps 32\n"
                   "  portolan predict tile --workload 64M --capacity 228K --load 0.04 --compute "
                   "0.1 --transfer 700",
                   print_prediction<PredictTileArguments, predict_tile>, predict);
  add_evidence_options(command, arguments.files);
  command.add_option("--workload", arguments.workload, "Bytes of output")->type_name("SIZE");
  command.add_option("--capacity", arguments.capacity, "Bytes in the fast buffer")
      ->type_name("SIZE");
  command.add_option("--load", arguments.load, "ns to load a byte");
  auto* compute =
      command.add_option("--compute", arguments.compute, "ns to compute a byte of output");
  command.add_option("--transfer", arguments.transfer, "ns for each transfer, whatever its size");
  command.add_option("--inputs", arguments.inputs, "Input tiles for each output tile")
      ->check(CLI::Range(1, 1 << 30));
  command.add_option("--steps", arguments.steps, "With results: multiply-adds on each double")
      ->check(CLI::Range(0, 1 << 30))
      ->excludes(compute);
  command.add_option("--workers", arguments.workers, "Buffers that share the workload")
      ->check(CLI::Range(1, 1 << 30));
  command.add_option("--tiles", arguments.tiles, "Sizes to try, in place of powers of two")
      ->delimiter(',')
      ->type_name("SIZES")
      ->default_str("");
}

void add_predict_collective(Commands& commands, CLI::App* predict) {
  auto [command, arguments] = commands.add(
      "collective", "The best algorithm and chunk size, or the time of your schedule",
      "  portolan predict collective chart --collective broadcast --bytes 1K:16M\n"
      "  portolan predict collective --schedule mine.json --latency 300 --bandwidth 10",
      print_prediction<PredictCollectiveArguments, predict_collective>, predict);
  add_evidence_options(command, arguments.files);
  add_communication_options(command, arguments);
  command.add_option("--bytes", arguments.bytes, "The larger of a rank's input and output")
      ->delimiter(',')
      ->type_name("SIZES");
  command
      .add_option_function<std::string>(
          "--schedule",
          [&schedule = arguments.schedule](const std::string& file) {
            schedule = load_schedule(file);
          },
          "Cost this schedule too")
      ->type_name("FILE.json")
      ->excludes("--collective", "--ranks");
}

void add_predict_scale(Commands& commands, CLI::App* predict) {
  auto [command, arguments] = commands.add(
      "scale", "Project a stencil's and a collective's weak and strong scaling",
      "  portolan predict scale chart --network-latency 1500 --network-bandwidth 25\n"
      "  portolan predict scale --cell 1.5 --latency 300 --bandwidth 10 --ranks-per-node 64",
      print_prediction<PredictScaleArguments, predict_scale>, predict);
  add_evidence_options(command, arguments.files);
  add_communication_options(command, arguments);
  command.add_option("--cell", arguments.cell, "ns to update a cell");
  command.add_option("--points", arguments.points, "Of the stencil")->check(CLI::IsMember({7, 27}));
  command.add_option("--cells", arguments.cells, "Of each rank, for weak scaling");
  command.add_option("--total-cells", arguments.total_cells, "Of all ranks, for strong scaling");
  command.add_option("--bytes", arguments.bytes, "Of each rank, for weak scaling");
  command.add_option("--total-bytes", arguments.total_bytes, "Of all ranks, for strong scaling");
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
  add_collective_sweep(commands);
  add_schedule(commands);
  auto* predict = app.add_subcommand("predict", "Model tile sizes, collectives and scaling")
                      ->require_subcommand(1);
  add_predict_tile(commands, predict);
  add_predict_collective(commands, predict);
  add_predict_scale(commands, predict);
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
