#include <portolan/comm/schedule/check.hpp>

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

namespace portolan::comm {
namespace {

using std::to_string;

std::string describe(StepId step) {
  return "rank " + to_string(step.rank) + ", step " + to_string(step.step);
}

const Step& step_at(const Schedule& schedule, StepId at) {
  return schedule.steps[at.rank][at.step];
}

int steps_of(const Schedule& schedule, int rank) {
  return static_cast<int>(schedule.steps[rank].size());
}

int chunks_in(const Schedule& schedule, int rank, BufferKind buffer) {
  const Collective collective = schedule.collective;
  if (buffer == BufferKind::input) {
    if (!has_input(collective, rank, schedule.root)) return 0;
    return input_blocks(collective, schedule.ranks()) * schedule.pieces;
  }
  if (!has_output(collective, rank, schedule.root)) return 0;
  return output_blocks(collective, schedule.ranks()) * schedule.pieces;
}

void check_header(const Schedule& schedule) {
  const auto require = [](const char* what, int value, int low, int high) {
    if (value >= low && value <= high) return;
    throw ScheduleError{std::string{what} + " is " + to_string(value) + " and must be from " +
                        to_string(low) + " to " + to_string(high)};
  };
  require("the number of ranks", schedule.ranks(), 1, max_checked_ranks);
  require("pieces", schedule.pieces, 1, max_pieces);
  if (has_root(schedule.collective)) require("root", schedule.root, 0, schedule.ranks() - 1);
}

void check_exists(const Schedule& schedule, StepId at, const Chunk& chunk) {
  if (chunk.rank < 0 || chunk.rank >= schedule.ranks() || chunk.index < 0 ||
      (chunk.buffer != BufferKind::scratch &&
       chunk.index >= chunks_in(schedule, chunk.rank, chunk.buffer))) {
    throw ScheduleError{at, to_string(chunk) + " does not exist"};
  }
}

void check_step(const Schedule& schedule, const Writers& writers, StepId at) {
  const auto& [waits, sources, target] = step_at(schedule, at);
  for (const StepId flag : waits) {
    if (flag.rank < 0 || flag.rank >= schedule.ranks() || flag.step < 0 ||
        flag.step >= steps_of(schedule, flag.rank)) {
      throw ScheduleError{at, "waits for " + describe(flag) + ", which does not exist"};
    }
  }
  if (sources.empty()) throw ScheduleError{at, "has no source"};
  if (sources.size() > 1 && !reduces(schedule.collective)) {
    throw ScheduleError{at, "has several sources, but " +
                                std::string{name_of(schedule.collective)} + " does not reduce"};
  }
  for (const Chunk& source : sources) check_exists(schedule, at, source);
  check_exists(schedule, at, target);
  if (target.rank != at.rank || target.buffer == BufferKind::input) {
    throw ScheduleError{at, "writes " + to_string(target) + ", not its own output or scratch"};
  }
  if (const int first = writers.find(target).value_or(at.step); first != at.step) {
    throw ScheduleError{at, "overwrites " + to_string(target) + ", which step " + to_string(first) +
                                " wrote; write each chunk once, and take more scratch instead"};
  }
}

/// The steps that are sure to have finished when one rank gets to its next step.
class Past {
 public:
  Past(const Schedule& schedule, int rank)
      : schedule_{schedule}, rank_{rank}, finished_(schedule.ranks()), traced_(schedule.ranks()) {}

  void enter(int step) {
    finished_[rank_] = step;
    learn(step_at(schedule_, {rank_, step}).waits);
  }

  /// Follows the waits of other ranks only when the direct ones are not enough, which is rare.
  bool holds(StepId step) {
    while (finished_[step.rank] <= step.step && !untraced_.empty()) {
      const int rank = untraced_.back();
      untraced_.pop_back();
      while (traced_[rank] < finished_[rank]) learn(schedule_.steps[rank][traced_[rank]++].waits);
    }
    return finished_[step.rank] > step.step;
  }

 private:
  void learn(const std::vector<StepId>& waits) {
    for (const auto [rank, step] : waits) {
      if (finished_[rank] > step) continue;
      finished_[rank] = step + 1;
      untraced_.push_back(rank);
    }
  }

  const Schedule& schedule_;
  int rank_;
  std::vector<int> finished_;
  std::vector<int> traced_;
  std::vector<int> untraced_;
};

void check_reads(const Schedule& schedule, const Writers& writers, int rank) {
  Past past{schedule, rank};
  for (StepId at{rank, 0}; at.step < steps_of(schedule, rank); ++at.step) {
    past.enter(at.step);
    for (const Chunk& source : step_at(schedule, at).sources) {
      if (source.buffer == BufferKind::input) continue;
      const std::optional<int> writer = writers.find(source);
      if (!writer) throw ScheduleError{at, "reads " + to_string(source) + ", which no step writes"};
      if (const StepId write{source.rank, *writer}; !past.holds(write)) {
        throw ScheduleError{at, "race: reads " + to_string(source) + " without waiting for " +
                                    describe(write) + ", which writes it"};
      }
    }
  }
}

/// What a chunk holds: input chunk `index` of some ranks, combined by a numbered expression.
struct Content {
  std::bitset<max_checked_ranks> ranks;
  int index = 0;
  int expression = 0;
};

int first_of(const std::bitset<max_checked_ranks>& ranks) {
  int rank = 0;
  while (!ranks.test(rank)) ++rank;
  return rank;
}

/// Runs a schedule on symbols in place of data.
class Evaluation {
 public:
  Evaluation(const Schedule& schedule, const Writers& writers)
      : schedule_{schedule}, writers_{writers}, contents_(schedule.ranks()) {
    for (int rank = 0; rank < schedule.ranks(); ++rank) everyone_.set(rank);
  }

  void run(StepId at) {
    const Step& step = step_at(schedule_, at);
    Content result = content_of(step.sources.front());
    for (std::size_t i = 1; i < step.sources.size(); ++i) {
      const Content term = content_of(step.sources[i]);
      if (term.index != result.index) {
        throw ScheduleError{at, "reduces data from input[" + to_string(result.index) +
                                    "] with data from input[" + to_string(term.index) + ']'};
      }
      if (const auto twice = term.ranks & result.ranks; twice.any()) {
        throw ScheduleError{at, "counts rank " + to_string(first_of(twice)) + "'s input twice"};
      }
      result.ranks |= term.ranks;
      const int unused = schedule_.ranks() + static_cast<int>(expressions_.size());
      result.expression =
          expressions_.try_emplace({result.expression, term.expression}, unused).first->second;
    }
    if (step.target.buffer == BufferKind::output) check_output(at, step.target, result);
    contents_[at.rank].push_back(result);
  }

 private:
  [[nodiscard]] Content content_of(const Chunk& chunk) const {
    if (const auto writer = writers_.find(chunk)) return contents_[chunk.rank][*writer];
    Content input{.index = chunk.index, .expression = chunk.rank};
    input.ranks.set(chunk.rank);
    return input;
  }

  [[nodiscard]] Content expected_in(const Chunk& output) const {
    const Collective collective = schedule_.collective;
    const int pieces = schedule_.pieces;
    const int block = input_blocks(collective, schedule_.ranks()) > 1 ? output.rank : 0;
    Content content{.index = block * pieces + output.index % pieces};
    if (reduces(collective)) {
      content.ranks = everyone_;
    } else {
      content.ranks.set(has_root(collective) ? schedule_.root : output.index / pieces);
    }
    return content;
  }

  void check_output(StepId at, const Chunk& output, const Content& content) {
    const Content expected = expected_in(output);
    if (content.index != expected.index) {
      throw ScheduleError{at, to_string(output) + " needs input[" + to_string(expected.index) +
                                  "] and gets input[" + to_string(content.index) + ']'};
    }
    if (const auto missing = expected.ranks & ~content.ranks; missing.any()) {
      throw ScheduleError{
          at, to_string(output) + " lacks the input of rank " + to_string(first_of(missing))};
    }
    if (schedule_.collective != Collective::allreduce) return;
    const auto [expression, other] =
        first_results_.try_emplace(output.index, content.expression, at).first->second;
    if (expression != content.expression) {
      throw ScheduleError{at, "reduces in another order than " + describe(other) +
                                  ", so floating-point results would differ between ranks"};
    }
  }

  const Schedule& schedule_;
  const Writers& writers_;
  std::bitset<max_checked_ranks> everyone_;
  std::vector<std::vector<Content>> contents_;           // by rank and step
  std::map<std::pair<int, int>, int> expressions_;       // by left and right operand
  std::map<int, std::pair<int, StepId>> first_results_;  // by output chunk
};

/// The first wait of a rank's next step that is not met.
std::optional<StepId> blocker(const Schedule& schedule, const std::vector<int>& finished,
                              int rank) {
  for (const StepId flag : schedule.steps[rank][finished[rank]].waits) {
    if (finished[flag.rank] <= flag.step) return flag;
  }
  return std::nullopt;
}

}  // namespace

ScheduleError::ScheduleError(StepId step, const std::string& reason)
    : std::invalid_argument{describe(step) + ": " + reason}, step_{step} {}

std::vector<StepId> execution_order(const Schedule& schedule) {
  std::vector<StepId> order;
  std::vector<int> finished(schedule.ranks());
  std::vector<StepId> blockers(schedule.ranks());
  std::optional<int> stuck;
  for (bool moved = true; std::exchange(moved, false);) {
    stuck.reset();
    for (int rank = 0; rank < schedule.ranks(); ++rank) {
      while (finished[rank] < steps_of(schedule, rank)) {
        if (const auto flag = blocker(schedule, finished, rank)) {
          blockers[rank] = *flag;
          stuck = stuck.value_or(rank);
          break;
        }
        order.push_back({rank, finished[rank]++});
        moved = true;
      }
    }
  }
  if (!stuck) return order;
  // A stuck rank may only be held up by a cycle. Following the waits for long enough ends in it.
  int rank = *stuck;
  for (int hop = 0; hop < schedule.ranks(); ++hop) rank = blockers[rank].rank;
  throw ScheduleError{{rank, finished[rank]},
                      "deadlock: waits for " + describe(blockers[rank]) +
                          ", which cannot finish before this step has"};
}

void check_fits(const Schedule& schedule, Collective collective, int ranks, int root) {
  const auto call = [](Collective kind, int count, int from) {
    return std::string{name_of(kind)} + " on " + to_string(count) + " ranks" +
           (has_root(kind) ? " with root " + to_string(from) : "");
  };
  const std::string given = call(schedule.collective, schedule.ranks(), schedule.root);
  const std::string needed = call(collective, ranks, root);
  if (given != needed) throw ScheduleError{"the schedule is for " + given + ", not " + needed};
}

void check(const Schedule& schedule) {
  check_header(schedule);
  const Writers writers{schedule};
  for (int rank = 0; rank < schedule.ranks(); ++rank) {
    for (int step = 0; step < steps_of(schedule, rank); ++step) {
      check_step(schedule, writers, {rank, step});
    }
  }
  const std::vector<StepId> order = execution_order(schedule);
  for (int rank = 0; rank < schedule.ranks(); ++rank) check_reads(schedule, writers, rank);
  Evaluation evaluation{schedule, writers};
  for (const StepId step : order) evaluation.run(step);
  for (int rank = 0; rank < schedule.ranks(); ++rank) {
    for (Chunk chunk{rank, BufferKind::output, 0};
         chunk.index < chunks_in(schedule, rank, BufferKind::output); ++chunk.index) {
      if (!writers.find(chunk)) throw ScheduleError{"no step writes " + to_string(chunk)};
    }
  }
}

}  // namespace portolan::comm
