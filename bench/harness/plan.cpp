#include <portolan/bench/harness/plan.hpp>

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include <portolan/bench/harness/suggest.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {
namespace {

struct Setting {
  std::string axis;
  std::string values;
};

Setting parse_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError{"'{}' is not AXIS=V1,V2", text};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

[[noreturn]] void refuse_unknown_axis(const std::string& name,
                                      const std::vector<const Benchmark*>& benchmarks) {
  std::set<std::string> known;
  for (const Benchmark* benchmark : benchmarks) {
    for (const Axis& axis : benchmark->axes) known.insert(axis.name);
  }
  throw InputError{"no chosen benchmark has an axis '{}' (they have: {}){}", name,
                   known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", ")),
                   suggestion(name, {known.begin(), known.end()})};
}

std::vector<Value> values_of(const Axis& axis, const Sweep& sweep, const Machine& machine,
                             Depth depth) {
  std::vector<std::string> given;
  for (const std::string& text : sweep.axes) {
    if (Setting setting = parse_setting(text); setting.axis == axis.name) {
      given.push_back(std::move(setting.values));
    }
  }
  if (!given.empty()) return axis.parse(fmt::format("{}", fmt::join(given, ",")));
  if (depth == Depth::quick && !axis.quick.empty()) return axis.parse(axis.quick);
  auto values = axis.parse(axis.sized ? axis.sized(machine) : axis.default_text());
  if (depth == Depth::quick) values.resize(1);
  return values;
}

/// The combinations of one selection's values; at most `room` of them.
std::vector<Fields> combinations(const Selection& selection, const Machine& machine, Depth depth,
                                 std::size_t room) {
  std::vector<std::vector<Value>> values;
  std::size_t count = 1;
  for (const Axis& axis : selection.benchmark->axes) {
    values.push_back(values_of(axis, selection.sweep, machine, depth));
    count *= values.back().size();
    if (count > room) throw InputError{"these axes make more than {} points", max_points};
  }
  std::vector<Fields> all(count);
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t rest = index;
    for (std::size_t axis = values.size(); axis-- > 0; rest /= values[axis].size()) {
      all[index][selection.benchmark->axes[axis].name] = values[axis][rest % values[axis].size()];
    }
  }
  return all;
}

}  // namespace

std::vector<Selection> select(const std::vector<const Benchmark*>& benchmarks,
                              const std::vector<std::string>& settings) {
  std::vector<Selection> selections;
  selections.reserve(benchmarks.size());
  for (const Benchmark* benchmark : benchmarks) selections.push_back({benchmark, {}});
  for (const std::string& text : settings) {
    const Setting setting = parse_setting(text);
    bool used = false;
    for (auto& [benchmark, sweep] : selections) {
      const auto axis = std::ranges::find(benchmark->axes, setting.axis, &Axis::name);
      if (axis == benchmark->axes.end()) continue;
      try {
        std::ignore = axis->parse(setting.values);
      } catch (const InputError& error) {
        throw InputError{"{}, {}", benchmark->name, error.what()};
      }
      sweep.axes.push_back(text);
      used = true;
    }
    if (!used) refuse_unknown_axis(setting.axis, benchmarks);
  }
  return selections;
}

std::vector<Selection> select_survey(const Registry& registry) {
  std::vector<Selection> selections;
  for (const Benchmark& benchmark : registry.all()) {
    for (const Sweep& sweep : benchmark.survey) {
      std::ignore = select({&benchmark}, sweep.axes);  // a mistyped axis must not pass silently
      selections.push_back({&benchmark, sweep});
    }
  }
  return selections;
}

std::vector<Point> expand(const std::vector<Selection>& selections, const Machine& machine,
                          Depth depth) {
  std::vector<Point> points;
  std::set<std::tuple<const Benchmark*, int, Fields>> seen;
  for (const Selection& selection : selections) {
    const auto& [benchmark, sweep] = selection;
    if (sweep.only_if && !sweep.only_if(machine)) continue;
    const int max_ranks = sweep.max_ranks > 0 ? sweep.max_ranks : benchmark->max_ranks;
    for (Fields& params : combinations(selection, machine, depth, max_points - points.size())) {
      if (seen.emplace(benchmark, max_ranks, params).second) {
        points.push_back({benchmark, std::move(params), max_ranks});
      }
    }
  }
  return points;
}

}  // namespace portolan::bench
