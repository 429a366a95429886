// Result files, and all that the commands make of them.

#include <algorithm>
#include <utility>

#include <portolan/bench/chart/summary.hpp>
#include <portolan/bench/model/predict.hpp>
#include <portolan/bench/report/compare/comparison.hpp>
#include <portolan/bench/report/csv.hpp>
#include <portolan/bench/report/sections/sections.hpp>
#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/json.hpp>
#include <portolan/tests/fuzz/target.hpp>

#include "examples_folder.hpp"

namespace portolan::fuzz {
namespace {

using namespace bench;
using namespace bench::report;

/// Pieces of a real survey, each with up to `most` results of the benchmarks that start so.
std::vector<std::string> excerpts(const char* example, int most,
                                  const std::vector<std::vector<std::string_view>>& pieces) {
  ResultFile survey = load_result_file(std::filesystem::path{examples_folder} / example);
  survey.machine.system = survey.machine.software = survey.machine.environment = {};
  std::erase_if(survey.machine.bindings, [](const Binding& binding) { return binding.rank > 1; });
  std::vector<std::string> texts;
  for (const auto& starts : pieces) {
    ResultFile piece{.command = survey.command, .machine = survey.machine};
    for (const std::string_view start : starts) {
      int taken = 0;
      for (const Result& result : survey.results) {
        if (result.benchmark.starts_with(start) && taken++ < most) piece.results.push_back(result);
      }
    }
    texts.push_back(to_json(piece));
  }
  return texts;
}

void check_rows_are_alike(std::string_view csv) {
  std::optional<int> width;
  int commas = 0;
  bool quoted = false;
  for (const char letter : csv) {
    quoted = quoted != (letter == '"');
    commas += !quoted && letter == ',' ? 1 : 0;
    if (quoted || letter != '\n') continue;
    require(commas == width.value_or(commas), "all rows of a table have the same cells");
    width = std::exchange(commas, 0);
  }
  require(!quoted && width, "a table has a heading, and closes its quotes");
}

void check_page(Sources sources) {
  static const auto tags = std::ranges::count(to_html({}), '<');
  require(std::ranges::count(to_html(make_page(sources)), '<') == tags, "a file adds no markup");
}

void check_comparison(const Source& old, const Source& now) {
  const auto changes = compare({&old, 1}, now.file, 0.05);
  require(changes.size() >= now.file.results.size(), "every result gets a verdict");
  const std::string text = comparison_text({&old, 1}, now, changes, {0.05}, Listed::fully);
  require(text.find('\033') == std::string::npos, "a file cannot drive the terminal");
}

std::vector<std::string> report_seeds() {
  return excerpts("h100.json", 4,
                  {{"memory/latency", "memory/read", "memory/triad", "compute/peak"},
                   {"kernels/gemm", "runtime/", "memory/transfer"},
                   {"halo/exchange", "collective/broadcast"},
                   {"p2p/matrix", "rma/put_latency", "rma/passive"}});
}

bool check_results(std::string_view text) {
  static const auto others = report_seeds();
  const auto file = unless_refused<InputError>([&] { return parse_result_file(text); });
  if (!file) return false;
  const std::string written = to_json(*file);
  require(to_json(parse_result_file(written)) == written, "a file reads back");

  ResultFile other = parse_result_file(others.at(text.size() % others.size()));
  other.machine.backend = "Other";
  const std::array sources{Source{.name = "a", .file = *file}, Source{.name = "b", .file = other}};
  check_page({sources.data(), 1});
  check_page(sources);
  check_rows_are_alike(tidy_csv(sources));
  check_rows_are_alike(p3_csv(sources));
  check_comparison(sources[0], sources[1]);
  check_comparison(sources[1], sources[0]);
  require(!(summary_text(*file) + verdict_text(*file)).empty(), "there is a summary");
  return true;
}

bool check_predictions(std::string_view text) {
  const std::string path = as_file(text);
  const PredictFiles files{.fit = {path}};
  bool any = false;
  const auto check = [&](const auto& predict, const auto& arguments) {
    const auto told = unless_refused<InputError>([&] { return predict(arguments); });
    require(!told || told->find("nan") == std::string::npos, "a prediction is a number");
    any = any || told;
  };
  check(predict_tile, PredictTileArguments{.files = {{path}, {path}}});
  check(predict_collective, PredictCollectiveArguments{.files = files, .bytes = {"1M"}});
  check(predict_scale, PredictScaleArguments{.files = {{path}, {path}}, .ranks = 64});
  return any;
}

}  // namespace

const Target results{"results", check_results, report_seeds};

const Target predictions{"predictions", check_predictions, [] {
                           return excerpts(
                               "h100.json", 8,
                               {{"kernels/tiles"}, {"halo/stencil"}, {"collective/broadcast"}});
                         }};

}  // namespace portolan::fuzz
