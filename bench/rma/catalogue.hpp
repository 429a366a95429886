#pragma once
// The way to add a measurement, and the words in which the family's files list theirs.

#include <portolan/bench/harness/benchmark.hpp>
#include <portolan/bench/rma/script.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {

using enum Sync;
using enum Operation;

using enum Step;

/// Adds measurements that have some axes in common.
class Catalogue {
 public:
  using Axes = std::vector<Axis>;
  using Function = std::function<void(State&, const Load&)>;

  explicit Catalogue(Registry& registry) : registry_{&registry} {}

  /// These axes add to the catalogue's, or replace those of the same name.
  [[nodiscard]] Catalogue with(const Axes& more) const;
  [[nodiscard]] Catalogue without(std::initializer_list<std::string_view> names) const;

  /// `name` is without the family. `run` is a Script or a function; it gets `load`, or no
  /// operation if the axis `put` says so.
  void add(const std::string& name, const std::string& summary, const Load& load,
           const Function& run, const Axes& more = {}, std::vector<Sweep> survey = {}) const;

 private:
  Registry* registry_;
  Axes axes_;
};

// The family's parts, each in the file of its name.
void add_lifetime(const Catalogue& all);
void add_synchronisation(const Catalogue& all);
void add_transfers(const Catalogue& all);
void add_progress(const Catalogue& all);
void add_datatypes(const Catalogue& all);
void add_polling(const Catalogue& all);
void add_two_sided(const Catalogue& all);
void add_border(const Catalogue& all);
void add_streams(const Catalogue& all);

}  // namespace portolan::bench::rma
