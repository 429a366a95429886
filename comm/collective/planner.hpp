#pragma once

#include <cstdint>
#include <unordered_map>

#include <portolan/comm/collective/operation.hpp>
#include <portolan/comm/collective/workspace.hpp>

namespace portolan::comm::collective {

/// Turns a choice into what the executor runs, and keeps the programs that it has compiled.
/// They do not depend on sizes, so there are few.
class Planner {
 public:
  Planner(Workspace& workspace, int rank) : workspace_{&workspace}, rank_{rank} {}

  /// Fills in all that follows from `operation.choice`. It does not communicate. Throws
  /// ScheduleError for a bad `schedule`, and std::invalid_argument for a choice that cannot run.
  void complete(Operation& operation, const Task& task, const Schedule* schedule);

 private:
  void make_job(Operation& operation, const Task& task, const Schedule* schedule);
  const Program& built_in_program(const Operation& operation);
  [[nodiscard]] Program make_program(const Operation& operation) const;
  [[nodiscard]] Program compile_for(const Operation& operation, const Schedule& schedule) const;

  Workspace* workspace_;
  int rank_;
  std::unordered_map<std::uint64_t, Program> programs_;
};

}  // namespace portolan::comm::collective
