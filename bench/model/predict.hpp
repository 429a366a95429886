#pragma once
// `portolan predict`. Costs come from result files, and any given as an option overrides its own.

#include <optional>
#include <string>
#include <vector>

#include <portolan/bench/results/error.hpp>
#include <portolan/comm/schedule/schedule.hpp>

namespace portolan::bench {

struct PredictFiles {
  std::vector<std::string> fit;      ///< results to fit the costs to
  std::vector<std::string> against;  ///< results to hold the predictions against
};

/// Sizes are as people type them, and times in nanoseconds.
struct PredictTileArguments {
  PredictFiles files;
  std::optional<std::string> workload;
  std::optional<std::string> capacity;
  std::vector<std::string> tiles;
  std::optional<double> load;
  std::optional<double> compute;
  std::optional<double> transfer;
  int inputs = 2;
  int steps = 64;
  std::optional<int> workers;
};

/// Nanoseconds and GB/s.
struct LinkArguments {
  std::optional<double> latency;
  std::optional<double> bandwidth;
};

struct PredictCollectiveArguments {
  PredictFiles files;
  comm::Collective collective = comm::Collective::allreduce;
  std::optional<comm::Schedule> schedule;  ///< it then says the collective and the ranks
  std::vector<std::string> bytes{"8:64M"};
  std::optional<int> ranks;
  std::optional<int> ranks_per_node;
  LinkArguments node;
  LinkArguments network;
};

struct PredictScaleArguments {
  PredictFiles files;
  comm::Collective collective = comm::Collective::allreduce;
  std::string bytes = "1M";
  std::string cells = "128x128x128";
  std::string total_bytes = "1G";
  std::string total_cells = "2048x2048x2048";
  int points = 7;
  int ranks = 100000;
  std::optional<int> ranks_per_node;
  std::optional<double> cell;  ///< nanoseconds to update one
  LinkArguments node;
  LinkArguments network;
};

/// Each returns the text to print, or throws InputError.
std::string predict_tile(const PredictTileArguments& arguments);
std::string predict_collective(const PredictCollectiveArguments& arguments);
std::string predict_scale(const PredictScaleArguments& arguments);

}  // namespace portolan::bench
