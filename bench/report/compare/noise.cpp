// Two runs differ by far more than the samples within either: memory lands elsewhere, and the
// neighbours do other things. One pair of runs cannot show that for one result, so it is read from
// how the results disagree among themselves. docs/compare.md states the rules.

#include <portolan/bench/report/compare/noise.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <portolan/bench/report/reading.hpp>
#include <portolan/bench/report/settings.hpp>

namespace portolan::bench::report {
namespace {

// These were fitted to repeated surveys, and tests/bench/report/false_alarms.py tries them on
// others. Shifts and noise are logarithms.
constexpr double interval_factor = 2;
constexpr double repeat_factor = 2;
constexpr double scatter_factor = 4;
constexpr double scatter_factor_of_few = 7;  // for a benchmark with fewer than three results
constexpr double runtime_factor = 5;
constexpr double lone_factor = 8;
constexpr double most_scatter = 0.405;  // 1.5x: a broad regression must not excuse itself
constexpr double most_lone = 0.693;     // 2x
constexpr double most_at_edge = 1.386;  // 4x

/// What a result's speed hangs on, and so which others are disturbed along with it.
enum class Resource { core, memory, runtime, network };
constexpr std::size_t resources = 4;

struct Observation {
  double shift = 0;
  double old_cost = 0;
  Resource resource = Resource::core;
  bool sized = false;
};

/// The results of one benchmark on one node, as indices; those of a curve are by rising size.
struct Cohort {
  std::string_view benchmark;
  std::vector<std::size_t> members;
  std::map<std::pair<Fields, int>, std::multimap<double, std::size_t>> curves;
  double shift = 0;
  double most_within = 0;  ///< how near to that four in five of its members are
  double half_within = 0;
};

double log_cost(const Result& result) { return std::log(cost_of(result)); }

/// The nearest rank; of two, the lower.
double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto at =
      values.begin() + std::lround(share * static_cast<double>(values.size() - 1) - 0.01);
  std::ranges::nth_element(values, at);
  return *at;
}

/// The median; of two, the one nearer to no change.
double middle(std::vector<double> shifts) {
  std::ranges::sort(shifts);
  return std::clamp(0.0, shifts[(shifts.size() - 1) / 2], shifts[shifts.size() / 2]);
}

Resource resource_of(const Result& result, const Machine& machine) {
  const std::string& name = result.benchmark;
  if (name == "compute/peak" || name == "compute/instruction_latency") return Resource::core;
  if (name.starts_with("runtime/") || name == "memory/transfer") return Resource::runtime;
  if (result.node.empty() && result.ranks > 1) return Resource::network;
  const auto& caches = machine.device().caches;
  const auto bytes = field<std::int64_t>(result.params, "bytes");
  const bool in_own_cache = bytes && caches.size() > 1 && *bytes <= caches.rbegin()[1].bytes / 2;
  return in_own_cache ? Resource::core : Resource::memory;
}

/// What the match says of itself: its intervals, its repeats, and its fastest samples.
double own_noise(const Match& match, double shift) {
  const Timing old = match.typical_old().seconds.value_or(Timing{});
  const Timing now = match.now->seconds.value_or(Timing{});
  const std::size_t tail = match.old.size() / 10;
  const double repeats =
      log_cost(*match.old.rbegin()[static_cast<std::ptrdiff_t>(tail)]) - log_cost(*match.old[tail]);
  const double noise =
      std::max(interval_factor * (old.uncertainty() + now.uncertainty()), repeat_factor * repeats);
  if (std::min({old.min, now.min, old.median, now.median}) <= 0) return noise;
  // Interruptions slow some samples, and a real change moves the fastest one too.
  const double of_fastest = shift + std::log(now.min / now.median) - std::log(old.min / old.median);
  return of_fastest / shift < 0.5 ? std::max(noise, std::abs(shift)) : noise;
}

/// How far a typical benchmark's shifts lie from the one common to all, given each one's shifts.
/// A slowdown of one benchmark, or the same slowdown of all, leaves it as it is.
double scatter_of(const std::vector<std::vector<double>>& benchmarks) {
  if (benchmarks.empty()) return 0;
  std::vector<double> figures(benchmarks.size());
  std::ranges::transform(benchmarks, figures.begin(), middle);
  const double common = middle(figures);
  std::ranges::transform(benchmarks, figures.begin(), [&](std::vector<double> shifts) {
    for (double& shift : shifts) shift = std::abs(shift - common);
    // With no others to outvote it, a benchmark that changed in part must not look scattered.
    return benchmarks.size() < 3 ? 2 * quantile(shifts, 0.5) : quantile(shifts, 0.8);
  });
  return quantile(figures, 0.5);
}

std::span<const Observation> around(std::span<const Observation> curve, std::size_t at,
                                    std::size_t reach) {
  const std::size_t first = at - std::min(at, reach);
  return curve.subspan(first, std::min(at + reach + 1, curve.size()) - first);
}

/// How far `count` sizes in a row, `at` among them, all moved in the direction of `sign`.
double moved_in_a_row(std::span<const Observation> curve, std::size_t at, std::size_t count,
                      double sign) {
  const auto near = around(curve, at, count - 1);
  const auto moved = [&](const Observation& point) { return sign * point.shift; };
  double most = 0;
  for (std::size_t i = 0; i + count <= near.size(); ++i) {
    most = std::max(most, moved(std::ranges::min(near.subspan(i, count), {}, moved)));
  }
  return most;
}

class Model {
 public:
  Model(std::span<const Match> matches, const Machine& machine) {
    for (const Match& match : matches) {
      const Result& result = *match.now;
      const auto size = size_of(result);
      Cohort& cohort = cohorts_[{result.benchmark, result.node}];
      cohort.benchmark = result.benchmark;
      cohort.members.push_back(all_.size());
      cohort.curves[{params_without_size(result), result.ranks}].emplace(
          size.value_or(Size{}).value, all_.size());
      all_.push_back({match.shift(), log_cost(match.typical_old()), resource_of(result, machine),
                      size.has_value()});
    }
    measure();
  }

  /// For each match, what the other results say of it.
  [[nodiscard]] std::vector<double> noise() const {
    std::vector<double> noise(all_.size());
    for (const auto& [key, cohort] : cohorts_) {
      for (const auto& [settings, sizes] : cohort.curves) {
        std::vector<Observation> curve;
        for (const auto& [size, index] : sizes) curve.push_back(all_[index]);
        std::size_t at = 0;
        for (const auto& [size, index] : sizes) noise[index] = noise_at(cohort, curve, at++);
      }
    }
    return noise;
  }

 private:
  void measure() {
    std::array<std::vector<std::vector<double>>, resources> by_resource;
    std::vector<double> strays;
    std::vector<double> device_strays;
    for (auto& [key, cohort] : cohorts_) {
      std::vector<double> shifts;
      std::map<Resource, std::vector<double>> parts;
      for (const std::size_t index : cohort.members) {
        shifts.push_back(all_[index].shift);
        parts[all_[index].resource].push_back(all_[index].shift);
      }
      cohort.shift = middle(shifts);
      for (double& shift : shifts) shift = std::abs(shift - cohort.shift);
      cohort.most_within = quantile(shifts, 0.8);
      cohort.half_within = quantile(shifts, 0.5);
      strays.insert(strays.end(), shifts.begin(), shifts.end());
      if (!parts.contains(Resource::runtime))
        device_strays.insert(device_strays.end(), shifts.begin(), shifts.end());
      for (auto& [resource, part] : parts) {
        by_resource.at(static_cast<std::size_t>(resource)).push_back(std::move(part));
      }
    }
    std::ranges::transform(by_resource, scatter_.begin(), scatter_of);
    unrest_ = quantile(strays, 0.9);
    device_unrest_ = quantile(device_strays, 0.9);
  }

  /// What the results of its benchmark and of its resource say of one.
  [[nodiscard]] double shared_noise(const Cohort& cohort, const Observation& own) const {
    const std::size_t members = cohort.members.size();
    const double scatter = scatter_.at(static_cast<std::size_t>(own.resource));
    double noise = scatter * (members < 3 ? scatter_factor_of_few : scatter_factor);
    // These few all hang on the host's cores, so they move as one and show no scatter.
    if (own.resource == Resource::runtime) noise = std::max(noise, runtime_factor * unrest_);
    if (members >= 4) {
      // Disturbances do not move many results of a benchmark by just the same amount.
      const bool alike = std::abs(own.shift - cohort.shift) <= 2 * cohort.most_within;
      if (alike) noise = std::min(noise, scatter_factor * cohort.most_within);
      if (own.resource != Resource::core)
        noise = std::max(noise, scatter_factor * cohort.half_within);
    }
    return std::min(noise, most_scatter);
  }

  [[nodiscard]] double noise_at(const Cohort& cohort, std::span<const Observation> curve,
                                std::size_t at) const {
    const Observation& own = curve[at];
    double noise = shared_noise(cohort, own);
    if (!own.sized) return noise;

    const bool in_memory = cohort.benchmark.starts_with("memory/");
    const double sign = own.shift < 0 ? -1 : 1;
    const double moved = sign * own.shift;
    const double with_benchmark = sign * cohort.shift;
    const double support =
        std::max(with_benchmark, moved_in_a_row(curve, at, in_memory ? 5 : 3, sign));
    if (support < moved / 2) {
      const double unrest = own.resource == Resource::runtime ? unrest_ : device_unrest_;
      noise = std::max(noise, std::min(lone_factor * unrest, most_lone));
    } else if (support <= noise) {
      noise = std::max(noise, moved);
    }
    if (!in_memory || with_benchmark >= moved / 2) return noise;
    // The edge of a cache moves with the pages that a run gets and with what else is running.
    const auto [low, high] = std::ranges::minmax(around(curve, at, 2), {}, &Observation::old_cost);
    return std::min(noise + high.old_cost - low.old_cost, most_at_edge);
  }

  std::vector<Observation> all_;
  std::map<std::pair<std::string_view, std::string_view>, Cohort> cohorts_;
  std::array<double, resources> scatter_{};
  double unrest_ = 0;         ///< how far one result in ten strays from its benchmark's shift
  double device_unrest_ = 0;  ///< the same without Resource::runtime, which is restless on any GPU
};

}  // namespace

double Match::shift() const { return log_cost(*now) - log_cost(typical_old()); }

std::vector<double> noise_of(std::span<const Match> matches, const Machine& machine) {
  std::vector<double> noise = Model{matches, machine}.noise();
  for (std::size_t i = 0; i < matches.size(); ++i) {
    noise[i] = std::max(noise[i], own_noise(matches[i], matches[i].shift()));
  }
  return noise;
}

}  // namespace portolan::bench::report
