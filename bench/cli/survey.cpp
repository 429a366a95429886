#include <portolan/bench/cli/survey.hpp>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include <fmt/chrono.h>

#include <portolan/bench/chart/summary.hpp>
#include <portolan/bench/cli/families.hpp>
#include <portolan/bench/harness/describe.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/harness/run_again.hpp>
#include <portolan/bench/report/commands.hpp>
#include <portolan/bench/report/findings/findings.hpp>
#include <portolan/bench/results/json.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {
namespace {

namespace fs = std::filesystem;
using Stage = SurveyArguments::Stage;

/// Chooses and makes the folder, unless that would cost an earlier survey its results.
fs::path prepare_folder(const SurveyArguments& arguments) {
  fs::path folder = arguments.output.value_or(
      fmt::format("portolan-{}-{:%Y%m%d-%H%M%S}", host_name(), fmt::localtime(std::time(nullptr))));
  std::error_code error;
  if (fs::exists(folder / survey_results, error) && !arguments.resume && !arguments.force) {
    throw InputError{
        "{} holds an earlier survey; choose another folder, or give --resume to finish "
        "it or --force to replace it",
        folder.string()};
  }
  fs::create_directories(folder, error);
  if (error) throw InputError{"cannot make the folder {}: {}", folder.string(), error.message()};
  return folder;
}

ExitStatus measure(Session& session, const SurveyArguments& arguments, const fs::path& folder) {
  const bool node = arguments.stage != Stage::communication;
  const bool communication = arguments.stage != Stage::node && !arguments.node_only;
  auto selections = select_survey(all_benchmarks());
  std::erase_if(selections, [&](const Selection& selection) {
    return !(selection.benchmark->scope == Scope::job ? communication : node);
  });
  return run_selections(session, selections,
                        {.command = arguments.command,
                         .depth = arguments.quick ? Depth::quick : Depth::full,
                         .effort = arguments.quick ? Effort::quick : Effort::survey,
                         .sampling = arguments.sampling,
                         .output = folder / survey_results,
                         .resume = arguments.resume || !node,
                         .completes = communication || arguments.node_only});
}

/// Returns whether the survey is whole and all of it passed.
bool present(const fs::path& folder, double began) {
  const ResultFile file = load_result_file(folder / survey_results);
  const std::string communication = report::findings_text(report::communication_findings(file));
  fmt::print("{}\n{}{}{}\n", summary_text(file), communication, communication.empty() ? "" : "\n",
             verdict_text(file));
  const fs::path page = folder / "report.html";
  write_report(file, page);
  fmt::print("Wrote {} and {} in {:.0f} s\n", (folder / survey_results).string(), page.string(),
             now() - began);
  return file.complete && std::ranges::count(file.results, Status::failed, &Result::status) == 0;
}

ExitStatus survey_on_given_ranks(const SurveyArguments& arguments) {
  const double began = now();
  Session session;
  fs::path folder;  // only the first rank touches files
  on_first_rank(session.world(), [&] { folder = prepare_folder(arguments); });
  const ExitStatus status = measure(session, arguments, folder);
  on_first_rank(session.world(), [&] { present(folder, began); });
  return status;
}

/// A rank for each GPU, or for each core that the user allows.
int communicating_ranks(int gpus) {
  constexpr int most = 64;
  const Hardware hardware;
  const int cores = hardware.describe(hardware.own_cpus()).cores;
  const int allowed = std::min(cores, static_cast<int>(asked_threads().value_or(cores)));
  return std::clamp(gpus > 0 ? gpus : allowed, 2, most);
}

ExitStatus survey_on_own_ranks(const SurveyArguments& arguments) {
  const double began = now();
  require_device();
  const int gpus = portable::arch::gpu_count();
  const int ranks = communicating_ranks(gpus);
  const fs::path folder = prepare_folder(arguments);
  const auto run_stage = [&](Stage stage, int stage_ranks) {
    std::vector<std::string> words = arguments.words;
    words.insert(words.end(), {"--output", folder.string(), "--typed", arguments.command, "--stage",
                               std::to_string(static_cast<int>(stage))});
    return run_again(stage_ranks, words);
  };

  ExitStatus status = run_stage(Stage::node, gpus > 1 ? gpus : 0);
  if (status == ExitStatus::bad_input || !fs::exists(folder / survey_results)) return status;
  if (status == ExitStatus::good && !arguments.node_only) {
    fmt::print(stderr, "Measuring communication among {} ranks\n", ranks);
    setenv("OMP_NUM_THREADS", "1", 1);
    status = run_stage(Stage::communication, ranks);
  }
  // Even after a crash, what was measured is worth showing.
  return present(folder, began) ? status : std::max(status, ExitStatus::failed);
}

}  // namespace

ExitStatus survey_command(const SurveyArguments& arguments) {
  if (arguments.stage == Stage::all) {
    return under_launcher() ? survey_on_given_ranks(arguments) : survey_on_own_ranks(arguments);
  }
  Session session;
  measure(session, arguments, arguments.output.value_or(""));
  return ExitStatus::good;  // the stage got to its end; failed checks are in the file
}

}  // namespace portolan::bench
