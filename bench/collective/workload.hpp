#pragma once
// A collective's buffers, call and check, for whatever times it. This header needs no Kokkos.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <portolan/bench/collective/case.hpp>
#include <portolan/bench/collective/pattern.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm {
class Communicator;
}

namespace portolan::bench {

/// Collective over `comm`. It is there for code that does not include Kokkos.
std::shared_ptr<const comm::Communicator> make_communicator(MPI_Comm comm);

/// Collective. Why `what` cannot run on `world`, the same on all ranks.
std::optional<std::string> why_not(const comm::Communicator& world, const CollectiveCase& what);

class CollectiveWorkload {
 public:
  /// Collective. `world` and the case's schedule must outlive this object.
  CollectiveWorkload(const comm::Communicator& world, const CollectiveCase& what);

  /// Writes new inputs and waits for them. Resending the same bytes would flatter shared memory.
  void refresh();
  /// Collective. Returns when this rank's output is complete.
  void run() const { run_(); }
  /// The elements of this rank's output that are wrong for the latest inputs.
  [[nodiscard]] std::size_t count_wrong() const;

  /// What `auto` picked, or how a forced method runs.
  [[nodiscard]] const comm::CollectiveChoice& choice() const { return choice_; }
  /// What making the library's plan took, once the communicator had set up its memory.
  [[nodiscard]] std::optional<double> plan_seconds() const { return plan_seconds_; }

 private:
  [[nodiscard]] Elements block(std::byte* first, int index) const;
  void bind_mpi(const comm::Communicator& world);
  template <class T>
  void bind_library(const comm::Communicator& world);

  CollectiveCase what_;
  int rank_;
  int ranks_;
  Pattern pattern_;
  comm::transport::Buffer input_memory_;
  comm::transport::Buffer output_memory_;
  std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
  comm::CollectiveChoice choice_;
  std::optional<double> plan_seconds_;
  std::function<void()> run_;
};

}  // namespace portolan::bench
