#include <portolan/comm/collective/engine.hpp>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace portolan::comm::collective {
namespace {

/// The engines on which this thread has unfinished operations. A wait moves all of them on, so
/// ranks may wait for requests on different communicators in different orders.
thread_local std::vector<std::weak_ptr<Engine>> busy_engines;

}  // namespace

Engine& Engine::of(const Communicator& world) {
  auto& engine = world.cached<std::shared_ptr<Engine>>();
  if (!engine) {
    // Operations are left over if an exception unwound their requests. If they cannot be finished,
    // MPI may still be writing to their buffers, which must then stay.
    engine = {new Engine{world}, [](Engine* ending) {
                if (!ending->broken_ && may_free_collectively()) ending->wait_for_all();
                if (ending->queue_.empty()) delete ending;
              }};
  }
  return *engine;
}

Engine::Engine(const Communicator& world)
    : waiter_{world.waiter()},
      workspace_{world},
      planner_{workspace_, world.rank()},
      runner_{world, workspace_} {
  constexpr std::size_t usual_most = 16;
  queue_.reserve(usual_most);
  busy_engines.reserve(usual_most);
}

void Engine::prepare(const Communicator& world, Operation& operation,
                     const CollectiveOptions& options, Form form) {
  const int ways = int{options.algorithm.has_value()} + int{options.schedule != nullptr} +
                   int{options.transport == CollectiveTransport::mpi};
  if (ways > 1) {
    throw std::invalid_argument{"give at most one of an algorithm, a schedule and transport mpi"};
  }
  const Task task{operation.collective,
                  operation.operands.block_bytes,
                  operation.job.arithmetic.number,
                  operation.device,
                  operation.operands.overlap == Overlap::in_place,
                  form};
  operation.choice = choose(workspace_.setting(), task, options);
  if (task.device && !operation.choice.staged && workspace_.device_is_untried()) {
    wait_for_all();
    workspace_.try_device(world);
    operation.choice = choose(workspace_.setting(), task, options);
  }
  planner_.complete(operation, task, options.schedule);
}

void Engine::reserve(const Operation& operation) {
  wait_for_all();
  runner_.reserve(operation);
}

/// An operation that throws half-way leaves the ranks out of step for good.
template <class Work>
auto Engine::unless_broken(Work work) {
  if (broken_) throw std::runtime_error{"an earlier collective on this communicator failed"};
  try {
    return work();
  } catch (...) {
    broken_ = true;
    throw;
  }
}

void Engine::run(const Operation& operation) {
  wait_for_all();
  if (operation.is_local) {
    const auto& [input, output, bytes, overlap, order] = operation.operands;
    if (bytes > 0 && input.data != output.data) std::memcpy(output.data, input.data, bytes);
    return;
  }
  unless_broken([&] {
    runner_.begin(operation, Blocking::yes);
    waiter_.until([this] {
      if (runner_.advance()) return true;
      advance_other_engines();
      return false;
    });
  });
}

void Engine::run(const Communicator& world, const Call& call, const CollectiveOptions& options) {
  auto& [calls, added] = recent_[static_cast<std::size_t>(call.collective)];
  for (const std::optional<RecentCall>& recent : calls) {
    if (recent && recent->reusable && recent->call == call && recent->options == options) {
      return run(recent->operation);
    }
  }
  RecentCall& fresh = calls[added++ % calls.size()].emplace(world, call, options);
  prepare(world, fresh.operation, options, Form::blocking);
  fresh.reusable = options.schedule == nullptr;  // the caller may change that
  run(fresh.operation);
}

Engine::Ticket Engine::start(std::shared_ptr<const Operation> operation) {
  if (operation->operands.block_bytes == 0) return 0;
  if (queue_.empty()) busy_engines.push_back(weak_from_this());
  queue_.push_back(std::move(operation));
  ++started_;
  advance_queue();
  return started_;
}

bool Engine::test(Ticket ticket) {
  advance_queue();
  advance_other_engines();
  return ticket + queue_.size() <= started_;
}

void Engine::wait(Ticket ticket) {
  waiter_.until([&] { return test(ticket); });
}

void Engine::advance_queue() {
  if (queue_.empty()) return;
  unless_broken([this] {
    while (!queue_.empty()) {
      if (!std::exchange(front_has_begun_, true)) runner_.begin(*queue_.front(), Blocking::no);
      if (!runner_.advance()) return;
      front_has_begun_ = false;
      queue_.erase(queue_.begin());
    }
    std::erase_if(busy_engines,
                  [this](const auto& busy) { return busy.expired() || busy.lock().get() == this; });
  });
}

void Engine::advance_other_engines() {
  // NOLINTNEXTLINE(modernize-loop-convert): an engine that finishes takes itself off the list
  for (std::size_t i = 0; i < busy_engines.size(); ++i) {
    const auto other = busy_engines[i].lock();
    if (other && other.get() != this && !other->broken_) other->advance_queue();
  }
}

}  // namespace portolan::comm::collective
