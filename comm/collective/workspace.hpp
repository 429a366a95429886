#pragma once
// The memory and the executors that all collectives of one communicator share.

#include <memory>
#include <optional>
#include <vector>

#include <portolan/comm/collective/executor.hpp>
#include <portolan/comm/collective/selection.hpp>
#include <portolan/comm/communicator.hpp>
#include <portolan/portable/reduce.hpp>

namespace portolan::comm::collective {

class Workspace {
 public:
  /// Collective. Settles for smaller rings, and then for none, if any node lacks shared memory.
  explicit Workspace(const Communicator& world);

  [[nodiscard]] const Setting& setting() const { return setting_; }

  /// The ranks' places as `transport` sees them.
  [[nodiscard]] const std::vector<transport::Seat>& seats(CollectiveTransport transport) const {
    return transport == CollectiveTransport::messages ? lone_seats_ : seats_;
  }

  /// Whether the device rings are yet to be asked for.
  [[nodiscard]] bool device_is_untried() const { return setting_.device_ipc && !device_; }
  /// Collective. Sets up the device rings, or clears Setting::device_ipc.
  void try_device(const Communicator& world);

  /// The executor whose rings lie in `place`. Pinned memory counts as the host's.
  Executor& executor(transport::Place place) {
    return *(place == transport::Place::device ? device_ : host_);
  }

  portable::FoldRunner& device_folds() { return device_folds_; }

 private:
  Setting setting_;
  std::vector<transport::Seat> seats_;
  std::vector<transport::Seat> lone_seats_;
  transport::Segment host_memory_;
  transport::Buffer private_memory_;  // in its place, for a rank that shares with nobody
  transport::Segment device_memory_;
  std::optional<PeerMemory> peers_;
  portable::HostFolds host_folds_;
  portable::DeviceFolds device_folds_;
  std::unique_ptr<Executor> host_;
  std::unique_ptr<Executor> device_;
};

}  // namespace portolan::comm::collective
