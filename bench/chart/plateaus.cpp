#include <portolan/bench/chart/plateaus.hpp>

#include <algorithm>
#include <cmath>

namespace portolan::bench {
namespace {

constexpr double flat_rise_per_octave = 1.25;
constexpr double least_step = 1.3;
/// Memory's latency keeps rising as the ring outgrows the TLB, so that rise must not pass for a
/// step.
constexpr double least_step_to_memory = 1.7;

bool is_flat(const LatencyPoint& from, const LatencyPoint& to) {
  const double octaves = std::log2(static_cast<double>(to.bytes) / static_cast<double>(from.bytes));
  return to.nanoseconds <=
         from.nanoseconds * std::pow(flat_rise_per_octave, std::min(octaves, 1.0));
}

/// Noise only adds time, and a larger ring is never faster, so a spike takes its successor's value.
void remove_spikes(std::vector<LatencyPoint>& curve) {
  for (std::size_t i = curve.size(); i-- > 1;) {
    if (curve[i - 1].nanoseconds <= curve[i].nanoseconds) continue;
    curve[i - 1] = {curve[i - 1].bytes, curve[i].nanoseconds, curve[i].cycles};
  }
}

}  // namespace

std::vector<Plateau> find_plateaus(std::vector<LatencyPoint> curve) {
  std::ranges::sort(curve, {}, &LatencyPoint::bytes);
  remove_spikes(curve);
  std::vector<Plateau> plateaus;
  for (std::size_t first = 0, last = 0; first < curve.size(); first = ++last) {
    while (last + 1 < curve.size() && is_flat(curve[last], curve[last + 1])) ++last;
    const LatencyPoint& middle = curve[(first + last) / 2];
    const bool is_new =
        plateaus.empty() || middle.nanoseconds >= least_step * plateaus.back().typical.nanoseconds;
    if (curve[last].bytes / 2 >= curve[first].bytes && is_new) plateaus.push_back({middle});
  }
  for (std::size_t i = 0; i < plateaus.size(); ++i) {
    const double own = plateaus[i].typical.nanoseconds;
    const double next =
        (i + 1 < plateaus.size() ? plateaus[i + 1].typical : curve.back()).nanoseconds;
    if (curve.back().nanoseconds < least_step_to_memory * own) break;
    const auto beyond =
        std::ranges::upper_bound(curve, (own + next) / 2, {}, &LatencyPoint::nanoseconds);
    plateaus[i].capacity = std::prev(beyond)->bytes;
  }
  return plateaus;
}

}  // namespace portolan::bench
