#pragma once
// One type for each way to synchronise a window. Constructing an epoch opens it. `close` closes it,
// and so does the destructor, which throws MPI's errors too. While an exception unwinds, only locks
// are released, since the other ranks might never join any other call.

#include <span>

#include <portolan/comm/window/access.hpp>

namespace portolan::comm {

/// Promises that let MPI skip work. A false one makes the program wrong.
struct FenceAssertions {
  bool no_store = false;    ///< this rank has not stored to its part since the last synchronisation
  bool no_put = false;      ///< nobody puts or accumulates into its part before the next fence
  bool no_precede = false;  ///< the fence completes no operation; all ranks or none say so
  bool no_succeed = false;  ///< no operation follows the fence; all ranks or none say so
};

struct PostAssertions {
  bool no_check = false;  ///< no origin has started yet; every origin passes Check::skip
  bool no_store = false;
  bool no_put = false;  ///< nobody puts or accumulates into this rank's part in this epoch
};

/// `skip` promises that all targets have posted with `no_check`, or that no lock conflicts.
enum class Check { perform, skip };

enum class Lock { shared, exclusive };

/// Some ranks of a communicator, for AccessEpoch and ExposureEpoch. Make it once and reuse it.
class Group {
 public:
  /// `ranks` may be in any order, and may repeat.
  Group(MPI_Comm comm, std::span<const int> ranks);
  Group(Group&& other) noexcept : group_{std::exchange(other.group_, MPI_GROUP_EMPTY)} {}
  Group& operator=(Group other) noexcept {
    std::swap(group_, other.group_);
    return *this;
  }
  ~Group();

  [[nodiscard]] MPI_Group mpi() const { return group_; }

 private:
  MPI_Group group_ = MPI_GROUP_EMPTY;
};

/// From fence to fence. All ranks of the window open, renew and close together.
class FenceEpoch : public Access {
 public:
  explicit FenceEpoch(const Window& window, FenceAssertions assertions = {.no_precede = true});
  ~FenceEpoch() noexcept(false);

  /// One fence that completes the operations so far and allows more.
  void renew(FenceAssertions assertions = {});
  void close(FenceAssertions assertions = {.no_succeed = true});
};

/// From start to complete: access to `targets`, each of which opens an ExposureEpoch.
/// A rank that is both origin and target opens its ExposureEpoch first and closes it last.
class AccessEpoch : public Access {
 public:
  AccessEpoch(const Window& window, const Group& targets, Check check = Check::perform);
  ~AccessEpoch() noexcept(false);

  void close();
};

/// From post to wait: lets `origins` reach this rank's part.
class ExposureEpoch {
 public:
  ExposureEpoch(const Window& window, const Group& origins, PostAssertions assertions = {});
  ExposureEpoch(const ExposureEpoch&) = delete;
  ExposureEpoch& operator=(const ExposureEpoch&) = delete;
  ~ExposureEpoch() noexcept(false);

  /// Waits until all origins have closed and their data is here. Does nothing once closed.
  void close();
  /// Closes the epoch if that needs no waiting, and says whether it is closed.
  [[nodiscard]] bool try_close();

 private:
  MPI_Win window_;
};

/// From lock to unlock of one rank's part. That rank makes no call.
class LockEpoch : public PassiveAccess {
 public:
  LockEpoch(const Window& window, int rank, Lock lock, Check check = Check::perform);
  ~LockEpoch() noexcept(false);

  void close();

 private:
  int rank_;
};

/// A shared lock on every rank's part. It is not collective.
class LockAllEpoch : public PassiveAccess {
 public:
  explicit LockAllEpoch(const Window& window, Check check = Check::perform);
  ~LockAllEpoch() noexcept(false);

  void close();
};

}  // namespace portolan::comm
