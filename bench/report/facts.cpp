#include <portolan/bench/report/facts.hpp>

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <portolan/bench/results/units.hpp>
#include <portolan/bench/results/words.hpp>

namespace portolan::bench::report {
namespace {

/// Fills in one machine's column.
class Column {
 public:
  Column(std::vector<Fact>& facts, std::size_t index, std::size_t count)
      : facts_{&facts}, index_{index}, count_{count} {}

  /// A fact that earlier machines lacked goes after the last one set, so the order holds.
  Fact& set(const std::string& name, std::string value) {
    auto found = std::ranges::find(*facts_, name, &Fact::name);
    if (found == facts_->end()) {
      found = facts_->insert(facts_->begin() + next_, {name, std::vector<std::string>(count_)});
    }
    next_ = found - facts_->begin() + 1;
    found->values[index_] = std::move(value);
    return *found;
  }

 private:
  std::vector<Fact>* facts_;
  std::size_t index_;
  std::size_t count_;
  std::ptrdiff_t next_ = 0;
};

std::string size_text(std::int64_t bytes) { return readable_bytes(static_cast<double>(bytes)); }

void add_processor(Column& column, const std::string& kind, const Processor& processor) {
  column.set(kind, processor.name);
  column.set(kind + (kind == "GPU" ? " multiprocessors" : " cores"),
             std::to_string(processor.cores));
  // A CPU's clock is measured, and a GPU's is stated.
  column.set(kind + " clock", fmt::format("{:.2f} GHz", processor.clock_hz / 1e9)).passing =
      kind == "CPU";
  if (processor.memory_clock_hz) {
    column.set(kind + " memory clock", fmt::format("{:.2f} GHz", *processor.memory_clock_hz / 1e9));
  }
  std::vector<std::string> caches;
  caches.reserve(processor.caches.size());
  for (const Cache& cache : processor.caches) {
    caches.push_back(fmt::format("{} x {} L{}", cache.count, size_text(cache.bytes), cache.level));
  }
  column.set(kind + " caches", listed(caches, caches.size()));
  column.set(kind + " memory", size_text(processor.memory_bytes));
  column.set(kind + " memory free", size_text(processor.free_bytes)).passing = true;
}

void add_bindings(Column& column, const std::vector<Binding>& bindings) {
  constexpr std::size_t most_ranks = 16;
  std::map<int, std::vector<std::string>> jobs;
  for (const Binding& binding : bindings) {
    const bool elsewhere = binding.host != bindings.front().host;
    jobs[binding.ranks].push_back(
        fmt::format("[{}CPU {}{}{}]", elsewhere ? binding.host + " " : "", binding.cpus,
                    binding.threads == 1 ? "" : fmt::format(", {} threads", binding.threads),
                    binding.gpu ? fmt::format(", GPU {}", *binding.gpu) : ""));
  }
  for (const auto& [ranks, places] : jobs) {
    column.set("binding of " + counted(ranks, "rank"), listed(places, most_ranks));
  }
}

}  // namespace

std::vector<Fact> facts_of(const std::vector<const Machine*>& machines) {
  std::vector<Fact> facts;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const Machine& machine = *machines[i];
    Column column{facts, i, machines.size()};
    column.set("host", machine.host);
    column.set("date", machine.date).passing = true;
    column.set("back end", machine.backend);
    if (machine.gpu) add_processor(column, "GPU", *machine.gpu);
    add_processor(column, "CPU", machine.cpu);
    add_bindings(column, machine.bindings);
    for (const auto* texts : {&machine.system, &machine.software, &machine.environment}) {
      for (const auto& [name, value] : *texts) column.set(name, value);
    }
  }
  return facts;
}

}  // namespace portolan::bench::report
