#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include <portolan/bench/harness/benchmark.hpp>
#include <portolan/bench/harness/placement.hpp>
#include <portolan/comm/core/mpi.hpp>

namespace portolan::bench {

/// The usual level is that of plain MPI_Init, as in most programs and in other benchmarks: Open MPI
/// takes locks at any other. It also loses features at `multiple`, so few runs ask for that.
enum class MpiThreads { usual, multiple };

/// MPI and Kokkos, running on a placed rank. A process has one at most, once.
class Session {
 public:
  /// Collective. If any rank cannot start, all throw the same InputError.
  explicit Session(MpiThreads threads = MpiThreads::usual);

  [[nodiscard]] MPI_Comm world() const { return world_.get(); }
  [[nodiscard]] bool is_first() const { return comm::rank_of(world()) == 0; }
  [[nodiscard]] bool has_thread_multiple() const { return mpi_.level == MPI_THREAD_MULTIPLE; }

  /// The first rank's node, the same on every rank, so that all of them make the same plan.
  [[nodiscard]] const Machine& machine() const { return machine_; }
  /// This rank's device as results name it: "host" or "host:gpu0".
  [[nodiscard]] const std::string& device_name() const { return device_name_; }

  /// Collective. The ranks that this one works with, or nothing if it sits out.
  /// `max_ranks` limits Scope::job to the first ranks, and 0 means all.
  std::optional<Crew> crew(Scope scope, int max_ranks = 0);

 private:
  struct Mpi {
    explicit Mpi(MpiThreads threads);
    ~Mpi();
    Mpi(const Mpi&) = delete;
    Mpi& operator=(const Mpi&) = delete;
    int level = MPI_THREAD_SINGLE;
  };

  void place();
  void describe();
  std::pair<comm::OwnedComm, Crew> form_crew(Scope scope, int max_ranks) const;

  Mpi mpi_;
  Hardware hardware_;
  comm::OwnedComm world_;
  comm::OwnedComm node_;
  std::optional<Placement> placement_;
  comm::OwnedComm device_;  ///< the ranks on this rank's GPU, or on its node without GPUs
  std::string device_name_;
  Machine machine_;
  std::map<std::pair<Scope, int>, std::pair<comm::OwnedComm, Crew>> crews_;
};

/// Collective. If `work` throws an InputError on any rank, it is thrown on all.
void fail_together(MPI_Comm comm, const std::function<void()>& work);

/// Collective. Runs `work` on the first rank of `comm`. If it throws an InputError, all ranks do.
void on_first_rank(MPI_Comm comm, const std::function<void()>& work);

}  // namespace portolan::bench
