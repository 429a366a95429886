#include <portolan/comm/schedule/builder.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace portolan::comm {

ScheduleBuilder::ScheduleBuilder(Collective collective, int ranks, int root, int pieces)
    : empty_{.collective = collective, .root = root, .pieces = pieces}, scratch_used_(ranks) {
  empty_.steps.resize(ranks);
}

Chunk ScheduleBuilder::scratch(int rank) {
  return {rank, BufferKind::scratch, scratch_used_.at(rank)++};
}

ScheduleBuilder::Value ScheduleBuilder::add(std::vector<Value> sources, Chunk target) {
  int depth = 0;
  for (const Value& source : sources) {
    if (source.writer >= 0) depth = std::max(depth, drafts_.at(source.writer).depth + 1);
  }
  drafts_.push_back({std::move(sources), target, depth});
  return {target, static_cast<int>(drafts_.size()) - 1};
}

Schedule ScheduleBuilder::finish() const {
  Schedule schedule = empty_;
  const int ranks = schedule.ranks();
  std::vector<int> order(drafts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int id) {
    const Draft& draft = drafts_[id];
    const int from = draft.sources.empty() ? 0 : draft.sources.front().chunk.rank;
    return std::tuple{draft.depth, (from - draft.target.rank + ranks) % ranks, id};
  });

  std::vector<int> step_numbers(drafts_.size());
  for (const int id : order) {
    const Draft& draft = drafts_[id];
    Step step{.target = draft.target};
    for (const auto& [chunk, writer] : draft.sources) {
      step.sources.push_back(chunk);
      if (writer >= 0 && chunk.rank != draft.target.rank) {
        step.waits.push_back({chunk.rank, step_numbers[writer]});
      }
    }
    auto& table = schedule.steps.at(draft.target.rank);
    step_numbers[id] = static_cast<int>(table.size());
    table.push_back(std::move(step));
  }
  return schedule;
}

}  // namespace portolan::comm
