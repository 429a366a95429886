#pragma once
// The axes that the family shares, their values at one point, and the way to add a measurement.

#include <portolan/bench/harness/benchmark.hpp>
#include <portolan/bench/rma/script.hpp>

namespace portolan::bench::rma {

namespace axes {

/// Microseconds.
Axis delay(std::string help);
Axis busy(std::string values = "0");
Axis count(std::string name, std::string help, std::string values, std::int64_t min,
           std::int64_t max);
Axis flag(std::string name, std::string help);
Axis choice(std::string name, std::string help, std::vector<std::string> choices,
            std::string values = {});
Axis iterations(std::string values);
Axis repetitions();
/// `messages`, for the pattern next_ranks.
Axis next_messages();
Axis put();
Axis op();
Axis lock();
Axis type(std::string values = "byte");
/// `none`, `all`, and those single assertions that can be true for the timed call.
Axis assertions(std::vector<std::string> singles);

}  // namespace axes

/// The values of those axes at one point.
class Given {
 public:
  explicit Given(const State& state) : rank{state.rank()}, ranks{state.ranks()}, state_{&state} {}

  [[nodiscard]] int number(std::string_view axis) const { return state_->get<int>(axis); }
  [[nodiscard]] double seconds(std::string_view axis) const { return 1e-6 * number(axis); }
  /// `delay` on the ranks for which `pauses` is true, and nothing on the others.
  [[nodiscard]] Pause delay(Step before, bool pauses = true) const {
    return {before, pauses ? seconds("delay") : 0};
  }
  [[nodiscard]] Assertions assertions() const;
  [[nodiscard]] comm::Lock lock() const;
  [[nodiscard]] Slots slots() const;

  /// The whole `unit`s that `bytes` needs.
  [[nodiscard]] std::size_t units(std::size_t unit) const;
  /// `bytes` of `type`, of which the first `most` elements travel.
  [[nodiscard]] Message message(std::size_t most = SIZE_MAX) const;
  [[nodiscard]] Load load(Operation operation, Pattern pattern) const;
  /// Puts if the axis `put` says so, and otherwise no transfer.
  [[nodiscard]] Load optional_puts(Pattern pattern, std::size_t most = SIZE_MAX) const;
  [[nodiscard]] Load puts(Pattern pattern) const {
    return load(Operation::put, std::move(pattern));
  }
  [[nodiscard]] Load gets(Pattern pattern) const {
    return load(Operation::get, std::move(pattern));
  }
  /// With the axis `op`.
  [[nodiscard]] Load accumulates(Pattern pattern,
                                 Operation operation = Operation::accumulate) const;

  int rank;
  int ranks;

 private:
  const State* state_;
};

enum class Ranks {
  any,
  several,  ///< two or more
  pair,     ///< the first two; the others sleep
};

struct Entry {
  std::string name;  ///< without the family
  std::string summary;
  Ranks ranks = Ranks::pair;
  std::vector<Axis> axes;  ///< these add to the catalogue's, or replace those of the same name
  std::vector<Sweep> survey;
};

/// Adds measurements that have some axes in common.
class Catalogue {
 public:
  /// With the axes `window`, `hints`, `memory`, `warm`, `type` and `bytes`.
  explicit Catalogue(Registry& registry);

  [[nodiscard]] Catalogue with(Axis axis) const;
  [[nodiscard]] Catalogue without(std::initializer_list<std::string_view> names) const;

  void function(Entry entry, std::function<void(State&)> run) const;
  void script(Entry entry, std::function<Script(const Given&)> write) const;

 private:
  Registry* registry_;
  std::vector<Axis> axes_;
};

// The family's parts, each in the file of its name.
void add_synchronisation(const Catalogue& all);
void add_transfers(const Catalogue& all);
void add_datatypes(const Catalogue& all);
void add_polling(const Catalogue& all);
void add_two_sided(const Catalogue& all);
void add_border(const Catalogue& all);
void add_streams(const Catalogue& all);

}  // namespace portolan::bench::rma
