#include <portolan/bench/harness/cores.hpp>

#include <algorithm>
#include <iterator>

namespace portolan::bench {
namespace {

CpuSet intersection(const CpuSet& a, const CpuSet& b) {
  CpuSet both;
  std::ranges::set_intersection(a, b, std::inserter(both, both.end()));
  return both;
}

std::vector<CpuSet> logical_cpus(const std::vector<CpuSet>& cores) {
  std::vector<CpuSet> singles;
  for (const CpuSet& core : cores) {
    for (const int cpu : core) singles.push_back({cpu});
  }
  return singles;
}

}  // namespace

CpuSet join(const std::vector<CpuSet>& sets) {
  CpuSet all;
  for (const CpuSet& set : sets) all.insert(set.begin(), set.end());
  return all;
}

CoreShare share_cores(const std::vector<CpuSet>& cores, const std::vector<CpuSet>& masks,
                      std::size_t me) {
  CpuSet pool = masks[me];
  std::set<std::size_t> sharers{me};
  for (std::size_t known = 0; known != sharers.size();) {
    known = sharers.size();
    for (std::size_t rank = 0; rank < masks.size(); ++rank) {
      if (intersection(masks[rank], pool).empty()) continue;
      sharers.insert(rank);
      pool.insert(masks[rank].begin(), masks[rank].end());
    }
  }

  std::vector<CpuSet> places;
  for (const CpuSet& core : cores) {
    if (CpuSet usable = intersection(core, pool); !usable.empty()) places.push_back(usable);
  }
  if (places.size() < sharers.size()) places = logical_cpus(places);
  if (places.size() < sharers.size()) return {.threads = {pool}, .oversubscribed = true};

  // Spreading the starts, rather than packing the runs, keeps ranks within their sockets.
  const auto position = std::distance(sharers.begin(), sharers.find(me));
  const auto first = places.begin() + position * std::ssize(places) / std::ssize(sharers);
  return {.threads = {first, first + std::ssize(places) / std::ssize(sharers)}};
}

CoreShare with_threads(const CoreShare& share, std::size_t count) {
  std::vector<CpuSet> places = share.threads;
  if (places.size() < count && !share.oversubscribed) places = logical_cpus(places);
  if (places.size() < count) {
    return {.threads = std::vector(count, join(places)), .oversubscribed = true};
  }
  CoreShare result{.oversubscribed = share.oversubscribed};
  for (std::size_t thread = 0; thread < count; ++thread) {
    result.threads.push_back(places[thread * places.size() / count]);
  }
  return result;
}

}  // namespace portolan::bench
