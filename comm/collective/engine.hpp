#pragma once
// The collectives of one communicator. They run one after another, in the order of their calls.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <portolan/comm/collective/planner.hpp>
#include <portolan/comm/collective/runner.hpp>

namespace portolan::comm::collective {

class Engine : public std::enable_shared_from_this<Engine> {
 public:
  /// Counts the operations that have been started.
  using Ticket = std::uint64_t;

  /// Collective, and blocking, the first time.
  static Engine& of(const Communicator& world);
  explicit Engine(const Communicator& world);

  /// Decides how `operation` runs. The first that wants device IPC sets it up, collectively.
  void prepare(const Communicator& world, Operation& operation, const CollectiveOptions& options,
               Form form);
  /// Allocates all that running `operation` takes.
  void reserve(const Operation& operation);

  void run(const Operation& operation);
  /// Prepares and runs. A call just like a recent one is not prepared again.
  void run(const Communicator& world, const Call& call, const CollectiveOptions& options);
  Ticket start(std::shared_ptr<const Operation> operation);
  bool test(Ticket ticket);
  void wait(Ticket ticket);
  /// To be called before any blocking call to MPI, as other ranks may be waiting for this one.
  void wait_for_all() {
    if (!queue_.empty()) wait(started_);
  }

 private:
  struct RecentCall {
    RecentCall(const Communicator& world, const Call& what, const CollectiveOptions& how)
        : call{what}, options{how}, operation{what, world.rank(), world.size()} {}
    Call call;
    CollectiveOptions options;
    Operation operation;
    bool reusable = false;
  };

  struct RecentCalls {
    std::array<std::optional<RecentCall>, remembered_calls> calls;
    std::size_t added = 0;
  };

  void advance_queue();
  void advance_other_engines();
  template <class Work>
  auto unless_broken(Work work);

  transport::Waiter waiter_;
  Workspace workspace_;
  Planner planner_;
  Runner runner_;
  std::vector<std::shared_ptr<const Operation>> queue_;
  std::array<RecentCalls, all_collectives.size()> recent_;
  bool front_has_begun_ = false;
  Ticket started_ = 0;
  bool broken_ = false;
};

}  // namespace portolan::comm::collective
