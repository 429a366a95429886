#include <portolan/bench/model/schedule_cost.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <portolan/comm/schedule/check.hpp>

namespace portolan::bench::model {
namespace {

/// A rank's ring in shared memory holds two rounds of what it passes on.
constexpr double ring_bytes = 1 << 20;
constexpr double line_bytes = 64;
constexpr double ramp_bytes = 512;

}  // namespace

ScheduleProfile::ScheduleProfile(const comm::Schedule& schedule, std::span<const int> nodes,
                                 Inputs inputs)
    : ranks_{schedule.ranks()},
      ranks_per_node_{static_cast<int>(std::ranges::count(nodes, nodes.front()))} {
  const int in = input_blocks(schedule.collective, ranks_) * schedule.pieces;
  const int out = output_blocks(schedule.collective, ranks_) * schedule.pieces;
  chunks_ = std::max(in, out);
  footprint_ = has_root(schedule.collective) ? 1 : 1.0 * (in + out) / chunks_;
  for (int rank = 0; rank < ranks_; ++rank) {
    tasks_.resize(tasks_.size() + in, {.rank = rank, .is_lent = inputs == Inputs::lent});
  }

  const comm::Writers writers{schedule};
  std::vector<std::vector<int>> task_of_step(ranks_);
  for (const comm::StepId id : comm::execution_order(schedule)) {
    const comm::Step& step = schedule.steps[id.rank][id.step];
    Task task{.rank = id.rank,
              .own_chunks = step.target.buffer == comm::BufferKind::output ? 1 : 0,
              .reduces = step.sources.size() > 1};
    for (const comm::Chunk& source : step.sources) {
      const auto writer = writers.find(source);
      connect(writer ? task_of_step[source.rank][*writer] : source.rank * in + source.index, task,
              true, nodes);
      if (source.rank == id.rank && !writer) ++task.own_chunks;
    }
    for (const comm::StepId wait : step.waits) {
      connect(task_of_step[wait.rank][wait.step], task, false, nodes);
    }
    task_of_step[id.rank].push_back(static_cast<int>(tasks_.size()));
    tasks_.push_back(std::move(task));
  }

  std::vector<int> slots(ranks_);
  std::vector<int> arrivals(ranks_);
  for (std::size_t i = 0; i < tasks_.size(); ++i) {
    Task& task = tasks_[i];
    const bool stores = task.near_readers > 0 && !task.is_lent;
    if (std::cmp_less(i, in * ranks_) && (stores || task.far_readers > 0)) task.own_chunks = 1;
    if (stores) slots_ = std::max(slots_, ++slots[task.rank]);
    arrivals_ = std::max(arrivals_, arrivals[nodes[task.rank]] += task.far_sources);
  }
}

void ScheduleProfile::connect(int producer, Task& reader, bool reads, std::span<const int> nodes) {
  Task& from = tasks_[producer];
  if (from.rank == reader.rank) return;
  const bool near = nodes[from.rank] == nodes[reader.rank];
  std::vector<int>& waits = near ? reader.near_waits : reader.far_waits;
  if (std::ranges::find(waits, producer) == waits.end()) waits.push_back(producer);
  if (!reads) return;
  ++(near ? reader.near_sources : reader.far_sources);
  ++(near ? from.near_readers : from.far_readers);
}

double ScheduleProfile::longest_slice(double bytes) const {
  const double piece = std::ceil(bytes / chunks_ / line_bytes) * line_bytes;
  const double ring = std::floor(ring_bytes / line_bytes / (2 * std::max(slots_, 1))) * line_bytes;
  return slots_ == 0 ? piece : std::min(piece, std::max(ring, line_bytes));
}

double ScheduleProfile::seconds(const ScheduleCosts& costs, double bytes,
                                double chunk_bytes) const {
  const double slice = std::min({bytes / chunks_, chunk_bytes, longest_slice(bytes)});
  const Outcome alone = play(costs, bytes, slice, 1);
  const double at_work = alone.busy > 0 ? alone.busy / alone.seconds * ranks_per_node_ / ranks_ : 0;
  const double stretch = 1 + costs.node.crowding * std::max(at_work - 1, 0.0);
  const double steps = stretch > 1 ? play(costs, bytes, slice, stretch).seconds : alone.seconds;
  const double link = arrivals_ * bytes / chunks_ * (costs.far.read + costs.far.write);
  return costs.node.call + std::max(steps, link);
}

auto ScheduleProfile::play(const ScheduleCosts& costs, double bytes, double slice,
                           double stretch) const -> Outcome {
  const auto& [node, near, far] = costs;
  const double buffers = footprint_ * bytes;
  const double copy =
      node.copy + node.miss * missed(buffers, node.caches.own_bytes) +
      node.memory * ranks_per_node_ * missed(buffers * ranks_per_node_, node.caches.node_bytes);
  const double ramp = slice / (slice + ramp_bytes);
  const auto reading = [&](const LinkCosts& link, int sources) {
    return sources == 0 ? 0
                        : ramp * link.read_ramp * std::sqrt(sources) +
                              sources * (link.overhead + slice * link.read);
  };
  const auto writing = [&](const LinkCosts& link) {
    return ramp * link.write_ramp + slice * link.write;
  };
  std::vector<double> work;
  work.reserve(tasks_.size());
  for (const Task& task : tasks_) {
    work.push_back(stretch * (reading(near, task.near_sources) + reading(far, task.far_sources) +
                              (task.near_readers > 0 && !task.is_lent ? writing(near) : 0) +
                              task.far_readers * (far.fan_out + writing(far)) +
                              slice * (task.own_chunks * copy + (task.reduces ? node.reduce : 0))));
  }

  // Ranks run their tables once for each slice. After a few rounds the pipeline keeps its pace.
  constexpr int played = 3;
  const double rounds = bytes / chunks_ / slice;
  std::vector<double> clock(ranks_);
  std::vector<double> done(tasks_.size());
  double end = 0;
  double pace = 0;
  int round = 0;
  for (; round < played && round < rounds; ++round) {
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
      const Task& task = tasks_[i];
      double start = clock[task.rank];
      for (const int wait : task.near_waits) {
        const int others = std::max(tasks_[wait].near_readers - 1, 0);
        start = std::max(start, done[wait] + near.latency + near.fan_out * others);
      }
      for (const int wait : task.far_waits) start = std::max(start, done[wait] + far.latency);
      clock[task.rank] = done[i] = start + work[i];
    }
    pace = std::ranges::max(clock) - end;
    end += pace;
    for (double& each : clock) each += node.round;
  }
  return {end + (rounds - round) * pace, rounds * std::reduce(work.begin(), work.end())};
}

}  // namespace portolan::bench::model
