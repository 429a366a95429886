
#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/report/commands.hpp>

namespace portolan::bench {
namespace {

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
  format->add_flag_callback(
      "--p3", [&chosen = arguments.format] { chosen = ExportArguments::Format::p3; },
      "CSV for Intel's P3 Analysis Library; lower fom is better");
  command.add_option("-o,--output", arguments.output, "Write here, not to stdout")
      ->type_name("FILE.csv");
}

}  // namespace

void add_reporting_commands(Commands& commands) {
  add_compare(commands);
  add_report(commands);
  add_export(commands);
}

}  // namespace portolan::bench
