#include <portolan/bench/model/links.hpp>

#include <portolan/bench/model/wording.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench::model {

void override_link(const LinkArguments& given, const std::string& prefix, double& latency,
                   double& per_byte) {
  if (given.latency) latency = read_nanoseconds(*given.latency, (prefix + "latency").c_str());
  if (!given.bandwidth) return;
  const bool sane = *given.bandwidth >= 1e-9 && *given.bandwidth <= 1e9;
  if (!sane)
    throw InputError{"{}bandwidth is {}, not from 1e-9 to 1e9 GB/s", prefix, *given.bandwidth};
  per_byte = 1e-9 / *given.bandwidth;
}

void override_link(const LinkArguments& given, const std::string& prefix, CollectiveModel& model,
                   Transport transport) {
  if (!given.latency && !given.bandwidth) return;
  const auto [entry, is_new] = model.links.try_emplace(transport);
  LinkCosts& link = entry->second;
  if (is_new) {
    required(given.latency, (prefix + "latency").c_str());
    required(given.bandwidth, (prefix + "bandwidth").c_str());
  }
  double latency = 0;
  double per_byte = 0;
  override_link(given, prefix, latency, per_byte);
  if (given.latency) {
    link.overhead = latency / 4;
    link.latency = latency - link.overhead;
  }
  if (given.bandwidth) {
    // Each end is busy for half of a byte's time.
    link.read = link.write = per_byte / 2;
  }
}

std::string describe_link(double latency, double per_byte) {
  return fmt::format("{}, {} GB/s", readable_seconds(latency), readable_number(1e-9 / per_byte));
}

}  // namespace portolan::bench::model
