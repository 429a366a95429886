#pragma once

#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/harness/runner.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

struct SurveyArguments {
  /// Node benchmarks want one rank with all threads, and communication a rank on each core. So
  /// without a launcher the survey runs itself once for each, adding to one file.
  enum class Stage { all, node, communication };

  std::string command;
  std::vector<std::string> words;  ///< the command line after the program's name
  std::optional<std::string> output;
  bool node_only = false;
  bool quick = false;
  SamplingOptions sampling;
  bool resume = false;
  bool force = false;
  Stage stage = Stage::all;
};

ExitStatus survey_command(const SurveyArguments& arguments);

}  // namespace portolan::bench
