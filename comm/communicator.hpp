#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <typeindex>

#include <portolan/comm/core/mpi.hpp>
#include <portolan/comm/transport/segment.hpp>
#include <portolan/comm/transport/topology.hpp>
#include <portolan/comm/transport/waiter.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::comm {

/// Limits on the transports. The defaults allow whatever works.
struct CommunicatorOptions {
  /// The most node-shared host memory that one plan or field may take on a node; 0 forbids it.
  std::size_t shared_memory_limit = std::numeric_limits<std::size_t>::max();
  /// The same for device memory that is shared through CUDA IPC.
  std::size_t device_ipc_limit = std::numeric_limits<std::size_t>::max();
  /// False keeps device pointers away from MPI without testing whether it takes them.
  bool allow_device_mpi = true;
  /// Ranks on one machine share memory only if they pass the same number, 0 or more, here.
  int sharing_group = 0;
};

/// A group of ranks, and the execution space instance on which their kernels run.
///
/// It works on a duplicate of the caller's communicator, so its messages never meet the caller's.
/// Copies refer to the same duplicate, and plans hold a copy. The caller starts MPI and Kokkos
/// first, and ends them after the last copy is gone. One thread at a time may use it and its plans.
class Communicator {
 public:
  /// Collective over `parent`, as is the destruction of the last copy.
  explicit Communicator(MPI_Comm parent, const portable::Space& space = {},
                        const CommunicatorOptions& options = {});

  [[nodiscard]] int rank() const { return state_->rank; }
  [[nodiscard]] int size() const { return state_->size; }
  [[nodiscard]] const portable::Space& space() const { return state_->space; }

  /// Collective. Whether sends and receives take device pointers. The first call tries them.
  [[nodiscard]] bool mpi_takes_device_pointers() const;

  // The rest is for code that builds plans.

  [[nodiscard]] MPI_Comm mpi() const { return state_->comm.get(); }
  [[nodiscard]] const transport::Topology& topology() const { return state_->topology; }
  [[nodiscard]] const transport::Waiter& waiter() const { return state_->waiter; }

  /// Collective over the node. A segment within this communicator's limits, with `bytes` in the
  /// caller's part; it must not outlive the communicator.
  [[nodiscard]] transport::Segment share(transport::Place place, std::size_t bytes) const;
  /// The same, but collective over all ranks: if one node is refused, all are.
  [[nodiscard]] transport::Segment share_everywhere(transport::Place place,
                                                    std::size_t bytes) const;

  /// This communicator's one object of type `T`, default-constructed on first use. It is destroyed
  /// with the last copy of the communicator, so it must not hold one.
  template <class T>
  T& cached() const {
    for (const auto& [type, object] : state_->cache) {
      if (type == typeid(T)) return *static_cast<T*>(object.get());
    }
    auto object = std::make_shared<T>();
    state_->cache.emplace_back(typeid(T), object);
    return *object;
  }

 private:
  struct State {
    State(MPI_Comm parent, const portable::Space& instance, const CommunicatorOptions& limits);

    OwnedComm comm;
    int rank;
    int size;
    portable::Space space;
    CommunicatorOptions options;
    transport::Topology topology;
    transport::Waiter waiter;
    std::optional<bool> device_pointers;
    std::vector<std::pair<std::type_index, std::shared_ptr<void>>> cache;
  };
  std::shared_ptr<State> state_;
};

}  // namespace portolan::comm
