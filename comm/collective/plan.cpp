#include <portolan/comm/collective/plan.hpp>

#include <stdexcept>

#include <portolan/comm/collective/engine.hpp>
#include <portolan/comm/collective/push.hpp>
#include <portolan/comm/core/agree.hpp>

namespace portolan::comm {

using collective::Call;
using collective::Engine;
using collective::Form;
using collective::Operation;

namespace {

/// All that the ranks must agree on, in words.
std::string describe(const Call& call, const Operation& operation,
                     const CollectiveOptions& options) {
  using std::to_string;
  std::string text = std::string{name_of(call.collective)} + " of " +
                     to_string(operation.operands.block_bytes / call.element_bytes) + ' ' +
                     to_string(call.element_bytes) + "-byte elements a block on the " +
                     (call.device ? "device" : "host");
  if (has_root(call.collective)) text += ", root " + to_string(call.root);
  if (reduces(call.collective)) {
    (text += ", ") += name_of(call.arithmetic.reduction);
    text += portable::with_type(call.arithmetic.number, []<class T>(T) {
      if (std::is_floating_point_v<T>) return " in floating point";
      return std::is_signed_v<T> ? " of signed integers" : " of unsigned integers";
    });
  }
  if (const auto order = operation.operands.order)
    text += ", transposed layout " + to_string(order);
  const bool in_place = operation.operands.overlap == collective::Overlap::in_place;
  if (in_place && call.collective == Collective::alltoall) text += ", in place";
  if (options.algorithm) (text += ", algorithm ") += name_of(*options.algorithm);
  if (options.schedule != nullptr)
    text += ", schedule " + to_string(fingerprint(*options.schedule));
  if (options.chunk_bytes != 0) text += ", chunks of " + to_string(options.chunk_bytes) + " bytes";
  return (text += ", transport ") += name_of(options.transport);
}

/// When the result is let go, all ranks unmap before any lets go of the operation and its Views.
std::shared_ptr<void> unmapper_for(const Communicator& world,
                                   const std::shared_ptr<Operation>& operation) {
  return {operation.get(), [world, operation](void* /*unused*/) {
            if (!may_free_collectively()) return;
            Engine::of(world).wait_for_all();
            operation->mappings.clear();
            MPI_Barrier(world.mpi());
          }};
}

}  // namespace

CollectiveRequest::CollectiveRequest(const Communicator& world,
                                     std::shared_ptr<const Operation> operation)
    : world_{world}, ticket_{Engine::of(world).start(std::move(operation))} {}

CollectiveRequest::~CollectiveRequest() {
  // Left unfinished, the operation stays in the engine's queue, and its Views with it.
  if (world_ && may_free_collectively()) wait();
}

bool CollectiveRequest::test() {
  const auto world = std::exchange(world_, std::nullopt);
  if (world && !Engine::of(*world).test(ticket_)) world_ = world;
  return !world_;
}

void CollectiveRequest::wait() {
  if (const auto world = std::exchange(world_, std::nullopt)) Engine::of(*world).wait(ticket_);
}

CollectivePlan::CollectivePlan(Communicator world, const Call& call,
                               const CollectiveOptions& options, std::shared_ptr<const void> views)
    : world_{std::move(world)} {
  Engine& engine = Engine::of(world_);
  engine.wait_for_all();
  std::shared_ptr<Operation> operation;
  const auto refusal = first_failure(world_.mpi(), [&] {
    operation = std::make_shared<Operation>(call, world_.rank(), world_.size());
  });
  if (refusal) throw std::invalid_argument{*refusal};
  require_same(world_.mpi(), "plan_" + std::string{name_of(call.collective)},
               describe(call, *operation, options));
  // With equal arguments, all ranks fare alike from here on.
  engine.prepare(world_, *operation, options, Form::plan);
  if (operation->pushes && keep_mappings(world_.mpi(), *operation)) {
    unmapper_ = unmapper_for(world_, operation);
  } else if (operation->pushes) {
    CollectiveOptions without_push = options;
    if (options.transport == CollectiveTransport::single_copy) {
      without_push.transport = CollectiveTransport::shared;
    }
    engine.prepare(world_, *operation, without_push, Form::request);
  }
  engine.reserve(*operation);
  operation->views = std::move(views);
  operation_ = std::move(operation);
}

void CollectivePlan::run() const { Engine::of(world_).run(*operation_); }

const CollectiveChoice& CollectivePlan::choice() const { return operation_->choice; }

void collective::run(const Communicator& world, const Call& call,
                     const CollectiveOptions& options) {
  Engine::of(world).run(world, call, options);
}

CollectiveRequest collective::start(const Communicator& world, const Call& call,
                                    const CollectiveOptions& options,
                                    std::shared_ptr<const void> views) {
  auto operation = std::make_shared<Operation>(call, world.rank(), world.size());
  Engine::of(world).prepare(world, *operation, options, Form::request);
  operation->views = std::move(views);
  return {world, std::move(operation)};
}

CollectiveChoice collective::choice_for(const Communicator& world, const Call& call,
                                        const CollectiveOptions& options, Form form) {
  Operation operation{call, world.rank(), world.size()};
  Engine::of(world).prepare(world, operation, options, form);
  return operation.choice;
}

}  // namespace portolan::comm
