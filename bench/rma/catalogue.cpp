#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {

Catalogue Catalogue::with(const Axes& more) const {
  Catalogue changed = *this;
  Axes& all = changed.axes_;
  for (const Axis& axis : more) {
    if (const auto old = std::ranges::find(all, axis.name, &Axis::name); old != all.end()) {
      *old = axis;
    } else {
      // The last axis changes fastest, and a table reads best along its sizes.
      all.insert(std::ranges::find(all, "bytes", &Axis::name), axis);
    }
  }
  return changed;
}

Catalogue Catalogue::without(std::initializer_list<std::string_view> names) const {
  Catalogue changed = *this;
  std::erase_if(changed.axes_,
                [&](const Axis& a) { return std::ranges::count(names, a.name) > 0; });
  return changed;
}

void Catalogue::add(const std::string& name, const std::string& summary, const Load& load,
                    const Function& run, const Axes& more, std::vector<Sweep> survey) const {
  const auto run_point = [=](State& state) {
    Load asked = load;
    if (!state.get("put", true)) asked.operation = nothing;
    run(state, asked);
  };

  registry_->add({.name = "rma/" + name,
                  .summary = summary,
                  .axes = with(more).axes_,
                  .run = run_point,
                  .scope = Scope::job,
                  .min_ranks = load.pattern.ranks == Ranks::any ? 1 : 2,
                  .max_ranks = load.pattern.ranks == Ranks::two ? 2 : 0,
                  .survey = std::move(survey)});
}

}  // namespace portolan::bench::rma
