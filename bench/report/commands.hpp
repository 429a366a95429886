#pragma once
// The commands that work on result files alone. None starts MPI or Kokkos.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/result.hpp>

namespace portolan::bench {

struct ReportArguments {
  std::vector<std::string> files;
  std::string output = "report.html";
};

struct ExportArguments {
  enum class Format { tidy, p3 };

  std::vector<std::string> files;
  Format format = Format::tidy;
  std::optional<std::string> output;  ///< else stdout
};

struct CompareArguments {
  std::vector<std::string> files;  ///< the baseline's runs, then the new one
  double threshold_percent = 5;
  bool strict = false;
  bool all = false;
};

ExitStatus report_command(const ReportArguments& arguments);
ExitStatus export_command(const ExportArguments& arguments);
ExitStatus compare_command(const CompareArguments& arguments);

/// Writes the page of one run, as the survey does.
void write_report(const ResultFile& file, const std::filesystem::path& page);

}  // namespace portolan::bench
