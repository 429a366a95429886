
#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/collective/case.hpp>
#include <portolan/bench/collective/schedule_command.hpp>
#include <portolan/bench/model/predict.hpp>

namespace portolan::bench {
namespace {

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

}  // namespace

void add_predicting_commands(Commands& commands) {
  CLI::App* predict = commands.add_group("predict", "Model tile sizes, collectives and scaling");
  add_predict_tile(commands, predict);
  add_predict_collective(commands, predict);
  add_predict_scale(commands, predict);
}

}  // namespace portolan::bench
