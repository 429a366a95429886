#pragma once
// The machine and the build that results come from. docs/result-format.md describes each field.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace portolan::bench {

struct Cache {
  int level = 0;
  std::int64_t bytes = 0;  ///< of one instance
  int count = 0;           ///< instances that the run can use
  int line_bytes = 0;
};

/// The rates that a device states for itself.
struct Peaks {
  std::optional<double> bandwidth;  ///< GB/s
  std::optional<double> fp64;       ///< GFlop/s
  std::optional<double> fp32;
};

/// A node's CPUs, or one GPU.
struct Processor {
  std::string name;
  int cores = 0;  ///< that the run can use; a GPU's multiprocessors
  double clock_hz = 0;
  std::optional<double> memory_clock_hz;
  std::int64_t memory_bytes = 0;
  std::int64_t free_bytes = 0;  ///< at the start, on the node that had least
  std::vector<Cache> caches;    ///< data caches, nearest first
  Peaks peaks;
};

/// Where one rank ran.
struct Binding {
  int ranks = 1;  ///< the size of its job: a survey may start several jobs
  int rank = 0;
  std::string host;
  std::string cpus;  ///< logical CPUs, such as "0-3,8"
  int threads = 1;
  std::optional<int> gpu;
};

struct Machine {
  std::string host;
  std::string date;     ///< ISO 8601, in UTC
  std::string backend;  ///< "Serial", "OpenMP" or "Cuda"
  Processor cpu;
  std::optional<Processor> gpu;
  std::map<std::string, std::string> system;       ///< kernel, packages, NUMA nodes, pages
  std::map<std::string, std::string> software;     ///< versions and compiler flags
  std::map<std::string, std::string> environment;  ///< the MPI, OpenMP and CUDA settings
  std::vector<Binding> bindings;

  /// The processor that runs the kernels.
  [[nodiscard]] const Processor& device() const { return gpu ? *gpu : cpu; }
};

}  // namespace portolan::bench
