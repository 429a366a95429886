#include <portolan/bench/chart/slow_nodes.hpp>

#include <algorithm>
#include <map>

namespace portolan::bench {
namespace {

struct Reading {
  std::string node;
  double rate = 0;
  double at_best = 0;
};

Reading reading_of(const Result& result, std::string_view metric) {
  const double rate = result.metric(metric).value_or(0);
  const bool timed = result.seconds && result.seconds->ci95[0] > 0;
  return {result.node, rate,
          timed ? rate * result.seconds->median / result.seconds->ci95[0] : rate};
}

}  // namespace

std::vector<SlowNode> find_slow_nodes(const std::vector<NodeChart>& charts) {
  std::map<std::string, std::vector<Reading>> roofs;
  for (const NodeChart& chart : charts) {
    for (const auto& [kernel, result] : chart.stream) {
      roofs[result->benchmark].push_back(reading_of(*result, "bandwidth"));
    }
    for (const auto& [type, result] : chart.peak) {
      roofs[result->benchmark + ' ' + type].push_back(reading_of(*result, "rate"));
    }
  }
  std::map<std::string, SlowNode> worst;
  for (auto& [roof, readings] : roofs) {
    std::ranges::sort(readings, {}, &Reading::rate);
    const double median = readings[readings.size() / 2].rate;
    for (const Reading& reading : readings) {
      if (reading.at_best >= slow_share * median) continue;
      const SlowNode slow{reading.node, roof, reading.rate / median};
      SlowNode& kept = worst.try_emplace(reading.node, slow).first->second;
      if (slow.share < kept.share) kept = slow;
    }
  }
  std::vector<SlowNode> slow;
  slow.reserve(worst.size());
  for (const auto& [node, entry] : worst) slow.push_back(entry);
  std::ranges::stable_sort(slow, {}, &SlowNode::share);
  return slow;
}

}  // namespace portolan::bench
