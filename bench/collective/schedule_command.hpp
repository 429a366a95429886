#pragma once
// `portolan schedule`: prints a built-in schedule, or checks a user's. It needs no MPI job.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>
#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::bench {

struct ScheduleArguments {
  std::optional<std::string> name;
  std::string algorithm = "flat";
  int ranks = 2;
  int root = 0;
  std::vector<int> nodes;
  std::optional<std::string> file_to_check;
};

ExitStatus schedule_command(const ScheduleArguments& arguments);

/// Throws InputError, naming the file and the step at fault, unless it holds a right schedule.
comm::Schedule load_schedule(const std::filesystem::path& file);

}  // namespace portolan::bench
