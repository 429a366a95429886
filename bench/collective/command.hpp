#pragma once
// `portolan collective`: a sweep with the flags and the table of nccl-tests.

#include <optional>
#include <string>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

/// As typed. The defaults are those of nccl-tests, but for `average`.
struct CollectiveArguments {
  std::string name;
  std::optional<std::string> min_bytes;
  std::optional<std::string> max_bytes;
  std::string step_bytes = "1M";
  int step_factor = 1;
  int iterations = 20;
  int warm_up = 5;
  int check = 1;
  int average = 3;
  std::string op = "sum";
  std::string type = "float";
  std::optional<std::string> root;
  std::string method = "auto";
  std::string transport = "auto";
  std::string chunk = "0";
  std::optional<std::string> schedule;  ///< A file.
};

ExitStatus collective_command(const CollectiveArguments& arguments);

}  // namespace portolan::bench
