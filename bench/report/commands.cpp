#include <portolan/bench/report/commands.hpp>

#include <algorithm>
#include <cmath>

#include <portolan/bench/report/compare/comparison.hpp>
#include <portolan/bench/report/csv.hpp>
#include <portolan/bench/report/sections/sections.hpp>
#include <portolan/bench/results/files.hpp>

namespace portolan::bench {
namespace {

namespace fs = std::filesystem;

/// A slip in the order of the arguments must not cost a result file.
void write_beside(const fs::path& output, report::Sources sources, std::string_view contents) {
  std::error_code ignored;
  bool is_result = output.extension() == ".json";
  for (const auto& source : sources) is_result |= fs::equivalent(output, source.path, ignored);
  if (is_result) {
    throw InputError{"will not write to {}, which names a result file; give -o another name",
                     output.string()};
  }
  replace_file(output, contents);
  fmt::print(stderr, "Wrote {}\n", output.string());
}

}  // namespace

void write_report(const ResultFile& file, const fs::path& page) {
  const report::Source source{.name = report::platform_name(file.machine), .file = file};
  replace_file(page, to_html(report::make_page({&source, 1})));
}

ExitStatus report_command(const ReportArguments& arguments) {
  const auto sources = report::load_sources(arguments.files);
  write_beside(arguments.output, sources, to_html(make_page(sources)));
  return ExitStatus::good;
}

ExitStatus export_command(const ExportArguments& arguments) {
  const auto sources = report::load_sources(arguments.files);
  const std::string table =
      arguments.format == ExportArguments::Format::p3 ? p3_csv(sources) : tidy_csv(sources);
  arguments.output ? write_beside(*arguments.output, sources, table) : write_to_stdout(table);
  return ExitStatus::good;
}

ExitStatus compare_command(const CompareArguments& arguments) {
  if (!std::isfinite(arguments.threshold_percent) || arguments.threshold_percent < 0) {
    throw InputError{"--threshold must be 0 or more, and finite"};
  }
  const auto sources = report::load_sources(arguments.files);
  const report::Sources baseline{sources.data(), sources.size() - 1};
  const report::Source& now = sources.back();
  // A run that died must not pass for lack of results.
  const report::Gate gate{.threshold = arguments.threshold_percent / 100,
                          .strict = arguments.strict || !now.file.complete};
  const auto changes = compare(baseline, now.file, gate.threshold);
  write_to_stdout(comparison_text(baseline, now, changes, gate,
                                  arguments.all ? report::Listed::fully : report::Listed::briefly));
  if (std::ranges::any_of(changes, [&](const auto& c) { return is_regression(c, gate); })) {
    return ExitStatus::failed;
  }
  if (std::ranges::none_of(changes, [](const auto& c) { return c.old && c.now; })) {
    throw InputError{"{} has no benchmark, settings and ranks in common with {}", now.path.string(),
                     baseline.front().path.string()};
  }
  return ExitStatus::good;
}

}  // namespace portolan::bench
