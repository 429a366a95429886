#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <portolan/bench/results/result.hpp>

namespace portolan::bench::report {

/// A result file among others.
struct Source {
  std::filesystem::path path;
  std::string name;  ///< its platform, and its own name too if another file shares that
  ResultFile file;
};

using Sources = std::span<const Source>;
using Filter = std::function<bool(const Result&)>;

/// Reads the files side by side. A folder stands for the results.json in it.
std::vector<Source> load_sources(const std::vector<std::string>& paths);

/// "AMD EPYC 7B13 (OpenMP, 16 cores)", "NVIDIA H100 80GB HBM3 (Cuda)".
std::string platform_name(const Machine& machine);

}  // namespace portolan::bench::report
