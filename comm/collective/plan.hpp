#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <portolan/comm/collective/call.hpp>
#include <portolan/comm/communicator.hpp>

namespace portolan::comm {
namespace collective {
struct Operation;
}

/// A collective that has been started. Its Views stay alive, and are not to be touched, until it
/// is finished, by the thread that started it.
///
/// It moves on only inside collective calls and in test() and wait(), of this or any other request.
/// So do not block in MPI, or in a halo exchange, on a rank that may be waiting for it.
class CollectiveRequest {
 public:
  CollectiveRequest() = default;
  /// Starts `operation`. The start_ functions and plans call this.
  CollectiveRequest(const Communicator& world,
                    std::shared_ptr<const collective::Operation> operation);
  CollectiveRequest(CollectiveRequest&& other) noexcept { swap(other); }
  CollectiveRequest& operator=(CollectiveRequest other) noexcept {
    swap(other);
    return *this;
  }
  /// Waits, unless an exception is unwinding.
  ~CollectiveRequest();

  /// Does what needs no waiting for other ranks. True once the output is complete.
  bool test();
  /// Returns when the output is complete. Requests may be waited for in any order.
  void wait();

 private:
  void swap(CollectiveRequest& other) noexcept {
    world_.swap(other.world_);
    std::swap(ticket_, other.ticket_);
  }

  std::optional<Communicator> world_;  // empty once finished
  std::uint64_t ticket_ = 0;
};

/// A collective on fixed Views, which it keeps alive. Running it allocates nothing.
/// Copies refer to the same plan. Making it and destroying its last copy are collective.
class CollectivePlan {
 public:
  /// The plan_ functions call this. If any rank's arguments are bad or differ from the others',
  /// all ranks throw the same std::invalid_argument.
  CollectivePlan(Communicator world, const collective::Call& call, const CollectiveOptions& options,
                 std::shared_ptr<const void> views);

  /// Collective. All ranks must use the same one of these two.
  void run() const;
  [[nodiscard]] CollectiveRequest start() const { return {world_, operation_}; }

  [[nodiscard]] const CollectiveChoice& choice() const;

 private:
  Communicator world_;
  std::shared_ptr<const collective::Operation> operation_;
  std::shared_ptr<void> unmapper_;  // if other ranks have the Views mapped
};

namespace collective {

void run(const Communicator& world, const Call& call, const CollectiveOptions& options);

CollectiveRequest start(const Communicator& world, const Call& call,
                        const CollectiveOptions& options, std::shared_ptr<const void> views);

/// Collective. How the call would run in that form, unless a mapping is refused.
CollectiveChoice choice_for(const Communicator& world, const Call& call,
                            const CollectiveOptions& options, Form form);

}  // namespace collective
}  // namespace portolan::comm
