#pragma once

#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>

namespace portolan::bench {

struct ListArguments {
  std::vector<std::string> patterns;
  bool axes = false;  ///< also a line for each axis
};

ExitStatus list_command(const ListArguments& arguments);

}  // namespace portolan::bench
