#pragma once
// Collectives: costs fitted for each transport, and the choice of algorithm and chunk size.

#include <map>
#include <span>
#include <string_view>
#include <tuple>

#include <portolan/bench/model/evidence.hpp>
#include <portolan/bench/model/schedule_cost.hpp>
#include <portolan/comm/schedule/generate.hpp>

namespace portolan::bench::model {

/// How chunks travel within a node. Between nodes they are always messages.
enum class Transport { shared, single_copy, messages };

std::string_view name_of(Transport transport);

struct CollectiveJob {
  comm::Collective collective;
  std::int64_t bytes;      ///< the larger of a rank's input and output
  std::vector<int> nodes;  ///< of each rank

  auto operator<=>(const CollectiveJob&) const = default;
};

/// `ranks` ranks that fill one node after another.
std::vector<int> nodes_in_blocks(int ranks, int ranks_per_node);

struct CollectiveWay {
  Transport transport = Transport::shared;
  std::optional<comm::Algorithm> algorithm;  ///< none for a user's schedule
  std::int64_t chunk_bytes = 0;
  int shares = 0;

  auto operator<=>(const CollectiveWay&) const = default;
};

/// A result of one of the library's schedules.
struct CollectiveRun {
  CollectiveJob job;
  CollectiveWay way;
  double seconds;
};

/// Leaves out what MPI ran itself, and strided data, whose time is that of packing.
std::vector<CollectiveRun> collective_runs(const std::vector<ResultFile>& files);

/// Schedules for more ranks than this take too long to write out.
inline constexpr int most_played_ranks = 256;

class CollectiveModel {
 public:
  NodeCosts node;
  std::map<Transport, LinkCosts> links;  ///< those that are known

  /// Fits the node's costs, and those of each transport that the runs use.
  FitQuality fit_to(std::span<const CollectiveRun> runs, const Caches& caches);

  /// Throws InputError if the costs of a transport that it needs are unknown.
  double seconds(const CollectiveJob& job, const CollectiveWay& way);

  /// Any larger chunk size comes to the same.
  std::int64_t longest_chunk(const CollectiveJob& job, const CollectiveWay& way);

  struct Choice {
    CollectiveWay way;
    double seconds;
  };
  /// Each algorithm, or else `schedule`, with its best transport and chunk size. Fastest first.
  std::vector<Choice> rank_ways(const CollectiveJob& job, const comm::Schedule* schedule = nullptr);

 private:
  const ScheduleProfile& profile(const CollectiveJob& job, const CollectiveWay& way,
                                 const comm::Schedule* schedule = nullptr);
  [[nodiscard]] ScheduleCosts costs_for(const CollectiveJob& job, Transport transport) const;

  using Key = std::tuple<comm::Collective, std::vector<int>, Transport,
                         std::optional<comm::Algorithm>, int>;
  std::map<Key, ScheduleProfile> profiles_;
};

}  // namespace portolan::bench::model
