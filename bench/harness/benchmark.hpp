#pragma once

#include <functional>
#include <string>
#include <vector>

#include <portolan/bench/harness/axis.hpp>
#include <portolan/bench/harness/state.hpp>

namespace portolan::bench {

/// Which ranks run a benchmark together. Those that sit one out sleep.
enum class Scope {
  /// Each node's CPUs, or each GPU, gives a result. All ranks on a node's CPUs work at once, each
  /// on its State::share, and their counted work adds up. On a GPU one rank works.
  device,
  /// The same, but only the first rank on each device works.
  one_rank,
  /// All ranks give one result together. Counted work is taken from the first, not added up.
  job,
};

/// Some of a benchmark's points: its defaults, but for the axes named here.
struct Sweep {
  std::vector<std::string> axes;  ///< as `-a` takes them: "bytes=8,64K"
  int max_ranks = 0;              ///< if not 0, only the first ranks of the job take part
  /// If set, the survey takes this sweep only on machines for which it is true.
  std::function<bool(const Machine&)> only_if;
};

struct Benchmark {
  std::string name;  ///< "family/name"
  std::string summary;
  std::vector<Axis> axes;
  std::function<void(State&)> run;
  Scope scope = Scope::device;
  int min_ranks = 1;             ///< with fewer it is skipped
  int max_ranks = 0;             ///< if not 0, only the first ranks of the job take part
  bool thread_multiple = false;  ///< whether several threads call MPI at once
  std::vector<Sweep> survey;     ///< what `portolan survey` runs of it; `{Sweep{}}` is its defaults
};

class Registry {
 public:
  /// Throws std::logic_error if the name is taken.
  void add(Benchmark benchmark);

  [[nodiscard]] const std::vector<Benchmark>& all() const { return benchmarks_; }

  /// The benchmarks that any of the glob patterns or family names match, in the registry's order.
  /// Throws InputError, with a suggestion, if a pattern matches nothing.
  [[nodiscard]] std::vector<const Benchmark*> match(const std::vector<std::string>& patterns) const;

 private:
  std::vector<Benchmark> benchmarks_;
};

}  // namespace portolan::bench
