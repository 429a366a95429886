#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/harness/suggest.hpp>

namespace portolan::bench {
namespace {

/// For the first word that no command took: the command or option that it is a slip for, or "".
std::string suggestion_for(const CLI::App& app) {
  const CLI::App* command = &app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::App* inner : command->get_subcommands({})) known.push_back(inner->get_name());
  for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
  const auto unknown = app.remaining(true);
  return unknown.empty() ? "" : suggestion(unknown.front(), known);
}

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
    const std::string hint = suggestion_for(app);
    throw InputError{"{}{}", error.what(), hint.empty() ? "; see --help" : hint};
  }
  return commands.run_chosen();
}

}  // namespace
}  // namespace portolan::bench

int main(int argc, char** argv) {
  return portolan::bench::guarded(portolan::bench::run_program, argc, argv);
}
