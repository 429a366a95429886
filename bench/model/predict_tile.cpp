#include <algorithm>
#include <map>

#include <portolan/bench/model/predict.hpp>
#include <portolan/bench/model/tile_model.hpp>
#include <portolan/bench/model/wording.hpp>
#include <portolan/bench/results/statistics.hpp>
#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench {
namespace {

using namespace model;

struct Setting {
  TileCosts costs;
  FitQuality quality;
  TileWorkload workload;
  std::int64_t capacity = 0;
  std::int64_t least_tile = 1;
};

std::vector<TileRun> runs_in(const std::vector<std::string>& paths) {
  const auto files = load_evidence(paths);
  const auto found = observations(files, "kernels/tiles");
  if (found.empty()) throw InputError{"{} has no results of kernels/tiles", paths.front()};
  return {found.begin(), found.end()};
}

Setting read_setting(const PredictTileArguments& arguments) {
  Setting setting;
  if (arguments.files.fit.empty()) {
    required(arguments.workload, "--workload");
    required(arguments.capacity, "--capacity");
    required(arguments.load, "--load");
    required(arguments.compute, "--compute");
    required(arguments.transfer, "--transfer");
  } else {
    const auto runs = runs_in(arguments.files.fit);
    setting.costs = fit_tile_costs(runs, setting.quality);
    setting.workload = runs.front().workload;
    setting.workload.steps = arguments.steps;
    setting.capacity = runs.front().capacity;
    setting.least_tile = 512;
  }
  if (arguments.workload) setting.workload.bytes = read_size(*arguments.workload, "--workload");
  if (arguments.capacity) setting.capacity = read_size(*arguments.capacity, "--capacity");
  setting.workload.inputs = arguments.inputs;
  setting.workload.workers = arguments.workers.value_or(setting.workload.workers);
  if (arguments.load) setting.costs.load = read_nanoseconds(*arguments.load, "--load");
  if (arguments.transfer)
    setting.costs.transfer = read_nanoseconds(*arguments.transfer, "--transfer");
  if (arguments.compute) {
    setting.costs.compute = read_nanoseconds(*arguments.compute, "--compute");
    setting.costs.step = 0;
  }
  return setting;
}

std::string describe(const TilePlan& plan) {
  return fmt::format("{} {}", exact_size(plan.tile), plan.buffers == 1 ? "single" : "double");
}

std::vector<std::int64_t> sizes_for(const PredictTileArguments& arguments, const Setting& setting,
                                    const TileWorkload& workload) {
  return arguments.tiles.empty() ? tile_sizes(workload, setting.capacity, setting.least_tile)
                                 : read_sizes(arguments.tiles, "--tiles");
}

std::string prediction(const PredictTileArguments& arguments, const Setting& setting) {
  const auto& [costs, quality, workload, capacity, least_tile] = setting;
  const auto sizes = sizes_for(arguments, setting, workload);
  const TilePlan best = best_plan(costs, workload, capacity, sizes);
  Table table{"rrr"};
  table.add({"tile", "single buffer", "double buffer"});
  for (const std::int64_t tile : sizes) {
    const auto cell = [&](const TilePlan& plan) {
      return plan.fits(setting.workload, setting.capacity)
                 ? readable_seconds(tile_seconds(setting.costs, setting.workload, plan))
                 : "does not fit";
    };
    table.add({exact_size(tile), cell({tile, 1}), cell({tile, 2})});
  }
  const auto ns = [](double seconds) { return readable_number(1e9 * seconds); };
  return fmt::format(
      "Workload: {} of output, {} input tiles for each, {} with {} of buffer\n"
      "Costs in ns, {}:\n  load {} a byte, compute {} a byte, {} a transfer, {} a handover\n\n{}\n"
      "Best: tiles of {} buffered, {}\n",
      readable_bytes(static_cast<double>(workload.bytes)), workload.inputs,
      counted(workload.workers, "worker"), readable_bytes(static_cast<double>(capacity)),
      origin(quality), ns(costs.load), ns(costs.compute + workload.steps * costs.step),
      ns(costs.transfer), ns(costs.handover), table.text("  "), describe(best),
      readable_seconds(tile_seconds(costs, workload, best)));
}

/// A row for each workload that was swept. The sweep's best may lie beyond the capacity, and
/// repeats count as their median.
std::string comparison(const PredictTileArguments& arguments, const Setting& setting) {
  std::map<TileWorkload, std::map<TilePlan, std::vector<double>>> sweeps;
  for (const TileRun& run : runs_in(arguments.files.against)) {
    sweeps[run.workload][run.plan].push_back(run.seconds);
  }
  Table table{"rrrrrrrrr"};
  table.add({"bytes", "inputs", "steps", "choice", "predicted", "measured", "sweep's best",
             "measured", "loss"});
  for (const auto& [workload, times] : sweeps) {
    const TilePlan choice = best_plan(setting.costs, workload, setting.capacity,
                                      sizes_for(arguments, setting, workload));
    const auto best =
        std::ranges::min_element(times, {}, [](const auto& each) { return median(each.second); });
    const double least = median(best->second);
    const double chosen = times.contains(choice) ? median(times.at(choice)) : 0;
    table.add({exact_size(workload.bytes), std::to_string(workload.inputs),
               std::to_string(workload.steps), describe(choice),
               readable_seconds(tile_seconds(setting.costs, workload, choice)),
               chosen > 0 ? readable_seconds(chosen) : "-", describe(best->first),
               readable_seconds(least), chosen > 0 ? excess(chosen, least) : "-"});
  }
  return "\nAgainst measured sweeps:\n" + table.text("  ");
}

}  // namespace

std::string predict_tile(const PredictTileArguments& arguments) {
  const Setting setting = read_setting(arguments);
  return prediction(arguments, setting) +
         (arguments.files.against.empty() ? "" : comparison(arguments, setting));
}

}  // namespace portolan::bench
