#pragma once

#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/harness/runner.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

struct RunArguments {
  std::string command;
  std::vector<std::string> patterns;
  std::vector<std::string> axes;
  bool quick = false;
  SamplingOptions sampling;
  std::optional<std::string> output;
  bool resume = false;
};

ExitStatus run_command(const RunArguments& arguments);

}  // namespace portolan::bench
