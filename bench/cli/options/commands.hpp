#pragma once
// The options of `portolan`. Each command's work is a function in a file of its own.

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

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

  /// Declares a command that only holds others.
  CLI::App* add_group(const std::string& name, const std::string& summary) {
    return app_->add_subcommand(name, summary)->require_subcommand(0, 1);
  }

  [[nodiscard]] ExitStatus run_chosen() const {
    if (!chosen_) throw InputError{"no command given\n\n{}", app_->help()};
    return chosen_();
  }

 private:
  CLI::App* app_;
  std::function<ExitStatus()> chosen_;
};

/// `words` is the command line after the program's name, which results record.
void add_measuring_commands(Commands& commands, const std::vector<std::string>& words);
void add_reporting_commands(Commands& commands);
void add_collective_commands(Commands& commands);
void add_predicting_commands(Commands& commands);

}  // namespace portolan::bench
