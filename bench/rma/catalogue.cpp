#include <portolan/bench/rma/catalogue.hpp>

#include <algorithm>

#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

// In the order of payload::Element and payload::Combine.
const std::vector<std::string> type_names{"byte", "int32", "double"};
const std::vector<std::string> op_names{"replace", "sum", "max", "min"};

template <class Enum>
Enum parse(const std::vector<std::string>& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

namespace axes {

Axis count(std::string name, std::string help, std::string values, std::int64_t min,
           std::int64_t max) {
  return {.name = std::move(name),
          .help = std::move(help),
          .values = std::move(values),
          .min = min,
          .max = max};
}

Axis flag(std::string name, std::string help) {
  return {.name = std::move(name),
          .kind = Axis::Kind::flag,
          .help = std::move(help),
          .values = "true,false"};
}

Axis choice(std::string name, std::string help, std::vector<std::string> choices,
            std::string values) {
  return {.name = std::move(name),
          .kind = Axis::Kind::choice,
          .help = std::move(help),
          .values = std::move(values),
          .choices = std::move(choices)};
}

constexpr std::int64_t longest_delay = 10'000'000;  // well inside the watchdog's default

Axis delay(std::string help) {
  return count("delay", "microseconds " + std::move(help), "100", 0, longest_delay);
}

Axis busy(std::string values) {
  return count("busy", "microseconds for which the target computes before it waits in MPI",
               std::move(values), 0, longest_delay);
}

Axis iterations(std::string values) {
  return count("iterations", "in one sample; the time is for one", std::move(values), 1, 1 << 16);
}

Axis repetitions() {
  return count("repetitions", "in one sample, each with slots of its own", "1,8", 1, 1 << 10);
}

Axis next_messages() {
  return payload::messages_axis("1,4", "from each rank, one to each of its next ranks");
}

Axis put() { return flag("put", "whether the epoch holds a transfer"); }

Axis op() { return choice("op", "how values combine at the target", op_names, "sum"); }

Axis lock() { return choice("lock", "the kind of lock", {"exclusive", "shared"}); }

Axis type(std::string values) {
  return choice("type", "of an element", type_names, std::move(values));
}

Axis assertions(std::vector<std::string> singles) {
  singles.insert(singles.begin(), {"none", "all"});
  return choice("assert", "MPI assertions, each made only where it is true", std::move(singles),
                "none,all");
}

}  // namespace axes

Assertions Given::assertions() const {
  const auto name = state_->get<std::string>("assert");
  const auto has = [&](std::string_view single) { return name == single || name == "all"; };
  return {has("nocheck"), has("nostore"), has("noput"), has("noprecede"), has("nosucceed")};
}

comm::Lock Given::lock() const {
  return state_->get<std::string>("lock") == "shared" ? comm::Lock::shared : comm::Lock::exclusive;
}

Slots Given::slots() const {
  return state_->get<bool>("disjoint") ? Slots::disjoint : Slots::shared;
}

std::size_t Given::units(std::size_t unit) const {
  return (state_->get<std::size_t>("bytes") + unit - 1) / unit;
}

Message Given::message(std::size_t most) const {
  const auto element = parse<payload::Element>(type_names, state_->get<std::string>("type"));
  const std::size_t count = units(size_of(element));
  return {.element = element,
          .slot_bytes = count * size_of(element),
          .layout =
              [=] {
                return visit(element, [&]<class T>(T) {
                  return comm::Layout::of<T>(std::min(count, most));
                });
              },
          .gaps = {.block = most, .period = most < count ? count : 0}};
}

Load Given::load(Operation operation, Pattern pattern) const {
  return {operation, std::move(pattern), message()};
}

Load Given::optional_puts(Pattern pattern, std::size_t most) const {
  return {state_->get<bool>("put") ? Operation::put : Operation::none, std::move(pattern),
          message(most)};
}

Load Given::accumulates(Pattern pattern, Operation operation) const {
  return {operation, std::move(pattern), message(),
          parse<payload::Combine>(op_names, state_->get<std::string>("op"))};
}

Catalogue::Catalogue(Registry& registry)
    : registry_{&registry},
      axes_{window_axis(),
            hints_axis(),
            payload::memory_axis(),
            axes::flag("warm", "whether an untimed round precedes each timed one, on the same data")
                .with("false"),
            axes::type(),
            payload::bytes_axis("8,1K,64K,1M")} {}

Catalogue Catalogue::with(Axis axis) const {
  Catalogue changed = *this;
  auto& all = changed.axes_;
  if (const auto old = std::ranges::find(all, axis.name, &Axis::name); old != all.end()) {
    *old = std::move(axis);
  } else {
    // The last axis changes fastest, and a table reads best along its sizes.
    all.insert(std::ranges::find(all, "bytes", &Axis::name), std::move(axis));
  }
  return changed;
}

Catalogue Catalogue::without(std::initializer_list<std::string_view> names) const {
  Catalogue changed = *this;
  std::erase_if(changed.axes_,
                [&](const Axis& axis) { return std::ranges::count(names, axis.name) > 0; });
  return changed;
}

void Catalogue::function(Entry entry, std::function<void(State&)> run) const {
  Catalogue own = *this;
  for (Axis& axis : entry.axes) own = own.with(std::move(axis));
  registry_->add({.name = "rma/" + entry.name,
                  .summary = std::move(entry.summary),
                  .axes = std::move(own.axes_),
                  .run = std::move(run),
                  .scope = Scope::job,
                  .min_ranks = entry.ranks == Ranks::any ? 1 : 2,
                  .max_ranks = entry.ranks == Ranks::pair ? 2 : 0,
                  .survey = std::move(entry.survey)});
}

void Catalogue::script(Entry entry, std::function<Script(const Given&)> write) const {
  function(std::move(entry),
           [write = std::move(write)](State& state) { measure(state, write(Given{state})); });
}

}  // namespace portolan::bench::rma
