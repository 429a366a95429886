#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>

namespace portolan::bench {
namespace {

ExitStatus run_program(int argc, char** argv) {
  undo_default_binding(argv);
  // CLI11 would take an unset shell variable for a zero.
  for (int i = 1; i < argc; ++i) {
    if (*argv[i] == '\0') throw InputError{"the argument after '{}' is empty", argv[i - 1]};
  }
  CLI::App app{"Charts a machine: bytes, flops, latency and communication, every figure checked.",
               "portolan"};
  app.set_version_flag("--version", std::string{"portolan "} + build_info::version);
  app.require_subcommand(0, 1);
  app.footer("Start with 'portolan survey'. 'portolan COMMAND --help' gives examples.");
  Commands commands{app};
  add_measuring_commands(commands, {argv + 1, argv + argc});
  add_collective_commands(commands);
  add_reporting_commands(commands);
  add_predicting_commands(commands);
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
