#include <algorithm>
#include <cmath>
#include <set>

#include <portolan/bench/model/links.hpp>
#include <portolan/bench/model/scale_model.hpp>
#include <portolan/bench/model/wording.hpp>
#include <portolan/bench/results/table.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench {
namespace {

using namespace model;

/// A model whose costs are neither measured nor given is empty.
struct Setting {
  std::optional<StencilCosts> stencil;
  FitQuality stencil_quality;
  CollectiveModel collectives;
  FitQuality collective_quality;
  Network network;
  bool network_is_measured = false;
  int ranks_per_node = 0;
  int most_measured_ranks = 0;
};

void fit_setting(const PredictScaleArguments& arguments, Setting& setting) {
  const auto files = load_evidence(arguments.files.fit);
  const auto stencils = stencil_runs(files, arguments.points);
  const auto collectives = collective_runs(files);
  if (stencils.empty() && collectives.empty()) {
    throw InputError{"{} has no results of halo/stencil or of the library's collectives",
                     arguments.files.fit.front()};
  }
  const auto note = [&](int ranks, int on_node) {
    setting.most_measured_ranks = std::max(setting.most_measured_ranks, ranks);
    setting.ranks_per_node = std::max(setting.ranks_per_node, on_node);
  };
  for (const auto& [job, update, seconds] : stencils) {
    note(job.ranks, job.ranks_per_node);
    setting.network_is_measured = setting.network_is_measured || job.ranks > job.ranks_per_node;
  }
  for (const auto& [job, way, seconds] : collectives) {
    note(static_cast<int>(job.nodes.size()), static_cast<int>(std::ranges::count(job.nodes, 0)));
  }
  const Caches caches = caches_of(files.front().machine);
  if (!stencils.empty()) {
    setting.stencil = fit_stencil_costs(stencils, caches, setting.stencil_quality);
    if (setting.network_is_measured) setting.network = setting.stencil->network;
  }
  if (!collectives.empty())
    setting.collective_quality = setting.collectives.fit_to(collectives, caches);
}

Setting read_setting(const PredictScaleArguments& arguments) {
  Setting setting;
  if (arguments.files.fit.empty()) {
    required(arguments.node.latency, "--latency");
    required(arguments.node.bandwidth, "--bandwidth");
    required(arguments.ranks_per_node, "--ranks-per-node");
  } else {
    fit_setting(arguments, setting);
  }
  setting.ranks_per_node = std::max(arguments.ranks_per_node.value_or(setting.ranks_per_node), 1);
  if (setting.ranks_per_node > most_played_ranks) {
    throw InputError{"a node has at most {} ranks here, not {}", most_played_ranks,
                     setting.ranks_per_node};
  }
  override_link(arguments.network, "--network-", setting.network.latency, setting.network.per_byte);
  override_link(arguments.node, "--", setting.collectives, Transport::shared);
  if (arguments.cell) {
    StencilCosts& costs = setting.stencil ? *setting.stencil : setting.stencil.emplace();
    costs.cell = read_nanoseconds(*arguments.cell, "--cell");
    costs.row = costs.shared_cell = costs.memory_cell = 0;
  }
  if (setting.stencil) {
    override_link(arguments.node, "--", setting.stencil->latency, setting.stencil->per_byte);
    setting.stencil->network = setting.network;
  }
  return setting;
}

/// A node, eight times as many ranks again and again, and `most`.
std::set<int> rank_counts(int ranks_per_node, int most) {
  std::set<int> counts{most};
  for (std::int64_t ranks = ranks_per_node; ranks < most; ranks *= 8)
    counts.insert(static_cast<int>(ranks));
  return counts;
}

std::string stencil_projection(const PredictScaleArguments& arguments, const StencilCosts& costs,
                               int ranks_per_node) {
  const Extents each = read_cells(arguments.cells, "--cells");
  const Extents total = read_cells(arguments.total_cells, "--total-cells");
  Table table{"rrrrrrr"};
  table.add({"ranks", "weak", "exchange", "efficiency", "strong", "exchange", "efficiency"});
  double weak_base = 0;
  double strong_base = 0;
  for (const int ranks : rank_counts(ranks_per_node, arguments.ranks)) {
    std::vector<std::string> row{std::to_string(ranks)};
    const auto add = [&](const Extents& cells, double work, double& base) {
      const StencilJob job{cells, ranks, ranks_per_node};
      const double seconds = costs.update(job) + costs.exchange(job);
      if (base == 0) base = seconds * work;
      row.insert(row.end(), {readable_seconds(seconds), percent(costs.exchange(job) / seconds),
                             percent(base / (seconds * work))});
    };
    add(each, 1, weak_base);
    const Extents grid = rank_grid(ranks);
    if (grid[0] <= total[0] && grid[1] <= total[1] && grid[2] <= total[2]) {
      add({std::ceil(total[0] / grid[0]), std::ceil(total[1] / grid[1]),
           std::ceil(total[2] / grid[2])},
          ranks, strong_base);
    }
    table.add(std::move(row));
  }
  return fmt::format(
      "\nProjected {}-point stencil step: {} cells a rank (weak), {} in all (strong)\n{}",
      arguments.points, arguments.cells, arguments.total_cells, table.text("  "));
}

std::string collective_projection(const PredictScaleArguments& arguments, Setting& setting) {
  const comm::Collective collective = arguments.collective;
  const std::int64_t each = read_size(arguments.bytes, "--bytes");
  const std::int64_t total = read_size(arguments.total_bytes, "--total-bytes");
  Table table{"rrr"};
  table.add({"ranks", "weak", "strong"});
  for (const int ranks : rank_counts(setting.ranks_per_node, arguments.ranks)) {
    const auto cell = [&](std::int64_t bytes) {
      return readable_seconds(projected_seconds(setting.collectives, setting.network, collective,
                                                bytes, ranks, setting.ranks_per_node));
    };
    table.add({std::to_string(ranks), cell(each), cell((total + ranks - 1) / ranks)});
  }
  return fmt::format("\nProjected {}: {} bytes a rank (weak), {} in all (strong)\n{}",
                     name_of(collective), exact_size(each), exact_size(total), table.text("  "));
}

std::string assumptions(const PredictScaleArguments& arguments, const Setting& setting) {
  std::string text = "A PROJECTION, not a measurement. It assumes:\n";
  if (setting.stencil)
    text += fmt::format("  - stencil costs {}\n", origin(setting.stencil_quality));
  if (setting.stencil_quality.results == 1 || setting.stencil_quality.results == 2) {
    text += "  - guesses for what so few cannot tell apart; run halo/stencil at more sizes\n";
  }
  if (!setting.collectives.links.empty()) {
    text += fmt::format("  - collective costs {}\n", origin(setting.collective_quality));
  }
  if (setting.most_measured_ranks > 0) {
    text += fmt::format("  - that what held on up to {} ranks holds on more\n",
                        setting.most_measured_ranks);
  }
  const bool given = arguments.network.latency && arguments.network.bandwidth;
  return text +
         fmt::format(
             "  - equal nodes of {} ranks, each with a compact block of the rank grid\n"
             "  - a network of {} for each node, {}\n"
             "  - no congestion, no noise from the system, and no overlap of update and exchange\n",
             setting.ranks_per_node,
             describe_link(setting.network.latency, setting.network.per_byte),
             given ? "as given"
             : setting.network_is_measured
                 ? "as fitted"
                 : "a guess where --network-latency and --network-bandwidth do not say");
}

std::string comparison(const PredictScaleArguments& arguments, Setting& setting) {
  const auto files = load_evidence(arguments.files.against);
  Table table{"llrrrr"};
  table.add({"work", "size", "ranks", "predicted", "measured", "error"});
  const auto add = [&](std::string_view work, std::string size, std::size_t ranks, double predicted,
                       double measured) {
    table.add({std::string{work}, std::move(size), std::to_string(ranks),
               readable_seconds(predicted), readable_seconds(measured),
               excess(predicted, measured)});
  };
  for (const auto& [job, update, seconds] : stencil_runs(files, arguments.points)) {
    if (!setting.stencil) break;
    add("stencil", fmt::format("{}x{}x{}", job.cells[0], job.cells[1], job.cells[2]), job.ranks,
        setting.stencil->update(job) + setting.stencil->exchange(job), seconds);
  }
  for (const auto& [job, way, seconds] : collective_runs(files)) {
    if (setting.collectives.links.empty()) break;
    add(name_of(job.collective), exact_size(job.bytes), job.nodes.size(),
        setting.collectives.seconds(job, way), seconds);
  }
  return "\nAgainst measurements:\n" + table.text("  ");
}

}  // namespace

std::string predict_scale(const PredictScaleArguments& arguments) {
  Setting setting = read_setting(arguments);
  std::string text = assumptions(arguments, setting);
  text += setting.stencil ? stencil_projection(arguments, *setting.stencil, setting.ranks_per_node)
                          : "\nNo stencil: that needs results of halo/stencil, or --cell.\n";
  text += setting.collectives.links.empty()
              ? "\nNo collective: that needs results of one, or --latency and --bandwidth.\n"
              : collective_projection(arguments, setting);
  return arguments.files.against.empty() ? text : text + comparison(arguments, setting);
}

}  // namespace portolan::bench
