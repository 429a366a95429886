#pragma once

#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

#include <portolan/bench/harness/cores.hpp>
#include <portolan/bench/results/machine.hpp>

struct hwloc_topology;

namespace portolan::bench {

/// This node's CPUs and memory, through hwloc.
class Hardware {
 public:
  Hardware();
  ~Hardware();
  Hardware(const Hardware&) = delete;
  Hardware& operator=(const Hardware&) = delete;

  /// The logical CPUs of each core, in topological order.
  [[nodiscard]] std::vector<CpuSet> cores() const;
  /// What this process was given to use: OMP_PLACES, or else the mask that it started with.
  [[nodiscard]] CpuSet own_cpus() const;
  /// What another process may use; empty if it cannot be seen.
  [[nodiscard]] CpuSet cpus_of(pid_t process) const;
  void bind_this_thread(const CpuSet& cpus) const;

  /// The processor, counting the cores and caches that `cpus` touch.
  [[nodiscard]] Processor describe(const CpuSet& cpus) const;
  /// The operating system and the counts of packages, NUMA nodes and logical CPUs.
  [[nodiscard]] std::map<std::string, std::string> system() const;

 private:
  hwloc_topology* topology_ = nullptr;
};

/// "0-3,8"
std::string to_string(const CpuSet& cpus);

}  // namespace portolan::bench
