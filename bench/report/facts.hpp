#pragma once
// Machines side by side, as text.

#include <string>
#include <vector>

#include <portolan/bench/results/machine.hpp>

namespace portolan::bench::report {

struct Fact {
  std::string name;
  std::vector<std::string> values;  ///< one for each machine; empty where it does not apply
  bool passing = false;             ///< differs from run to run on one machine, like the date
};

/// All that is known of the machines and their builds: hardware first, then software and settings.
std::vector<Fact> facts_of(const std::vector<const Machine*>& machines);

}  // namespace portolan::bench::report
