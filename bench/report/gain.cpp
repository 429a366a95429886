#include <portolan/bench/report/gain.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace portolan::bench::report {

double Contest::mean() const {
  double logs = 0;
  for (const Gain& gain : gains) logs += std::log(gain.factor);
  return std::exp(logs / static_cast<double>(gains.size()));
}

std::vector<Contest> contests(const ResultFile& file, std::string_view baseline) {
  struct Entry {
    const Result* result;
    Size size;
    Timing time;
  };
  using Methods = std::map<std::string, std::map<double, Entry>, std::less<>>;
  std::map<std::tuple<std::string_view, int, Fields>, Methods> settings;
  for (const Result& result : file.results) {
    const auto method = field<std::string>(result.params, "method");
    const auto size = size_of(result);
    const Timing time = result.seconds.value_or(Timing{});
    if (!method || !size || std::min({time.median, time.ci95[0], time.ci95[1]}) <= 0) continue;
    settings[{result.benchmark, result.ranks, params_without_size(result, {"method"})}][*method]
        .insert({size->value, {&result, *size, time}});
  }
  std::vector<Contest> found;
  for (const auto& [key, methods] : settings) {
    const auto plain = methods.find(baseline);
    if (plain == methods.end()) continue;
    for (const auto& [method, sizes] : methods) {
      Contest contest{std::get<0>(key), std::get<1>(key), std::get<2>(key), method};
      for (const auto& [size, entry] : sizes) {
        if (method == baseline || !plain->second.contains(size)) continue;
        const Timing& base = plain->second.at(size).time;
        contest.gains.push_back({entry.result, entry.size, base.median / entry.time.median,
                                 base.ci95[0] / entry.time.ci95[1],
                                 base.ci95[1] / entry.time.ci95[0]});
      }
      if (!contest.gains.empty()) found.push_back(std::move(contest));
    }
  }
  return found;
}

std::string choice_of(const Result& result) {
  if (field<std::string>(result.params, "method") != "auto") return "";
  for (const char* detail : {"algorithm", "chosen"}) {
    if (auto name = field<std::string>(result.details, detail)) return std::move(*name);
  }
  return "";
}

}  // namespace portolan::bench::report
