#include <portolan/comm/window/epoch.hpp>

#include <algorithm>
#include <exception>

namespace portolan::comm {
namespace {

int bit(bool promised, int mode) { return promised ? mode : 0; }

int mode(FenceAssertions promised) {
  return bit(promised.no_store, MPI_MODE_NOSTORE) | bit(promised.no_put, MPI_MODE_NOPUT) |
         bit(promised.no_precede, MPI_MODE_NOPRECEDE) |
         bit(promised.no_succeed, MPI_MODE_NOSUCCEED);
}

int mode(PostAssertions promised) {
  return bit(promised.no_check, MPI_MODE_NOCHECK) | bit(promised.no_store, MPI_MODE_NOSTORE) |
         bit(promised.no_put, MPI_MODE_NOPUT);
}

int mode(Check check) { return bit(check == Check::skip, MPI_MODE_NOCHECK); }

/// A second exception would end the program, so while one unwinds an error is dropped.
void check_unless_unwinding(int code, const char* call) {
  if (std::uncaught_exceptions() == 0) check(code, call);
}

}  // namespace

void Access::refuse() const {
  throw std::logic_error{is_open() ? "this route is for another window"
                                   : "this epoch has been closed"};
}

Group::Group(MPI_Comm comm, std::span<const int> ranks) {
  std::vector<int> members{ranks.begin(), ranks.end()};
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
  if (members.empty()) return;
  // MPI reports a group's errors to MPI_COMM_WORLD, which usually aborts.
  if (const int size = size_of(comm); members.front() < 0 || members.back() >= size) {
    throw std::out_of_range{"a group's ranks must be from 0 to " + std::to_string(size - 1)};
  }
  MPI_Group all = MPI_GROUP_NULL;
  PORTOLAN_MPI(MPI_Comm_group, comm, &all);
  PORTOLAN_MPI(MPI_Group_incl, all, static_cast<int>(members.size()), members.data(), &group_);
  PORTOLAN_MPI(MPI_Group_free, &all);
}

Group::~Group() {
  if (group_ != MPI_GROUP_EMPTY && mpi_is_running()) MPI_Group_free(&group_);
}

FenceEpoch::FenceEpoch(const Window& window, FenceAssertions assertions) : Access{window} {
  renew(assertions);
}

FenceEpoch::~FenceEpoch() noexcept(false) {
  if (is_open() && may_free_collectively()) close();
}

void FenceEpoch::renew(FenceAssertions assertions) {
  PORTOLAN_MPI(MPI_Win_fence, mode(assertions), mpi());
}

void FenceEpoch::close(FenceAssertions assertions) {
  PORTOLAN_MPI(MPI_Win_fence, mode(assertions), leave());
}

AccessEpoch::AccessEpoch(const Window& window, const Group& targets, Check check) : Access{window} {
  PORTOLAN_MPI(MPI_Win_start, targets.mpi(), mode(check), mpi());
}

AccessEpoch::~AccessEpoch() noexcept(false) {
  if (is_open() && may_free_collectively()) close();
}

void AccessEpoch::close() { PORTOLAN_MPI(MPI_Win_complete, leave()); }

ExposureEpoch::ExposureEpoch(const Window& window, const Group& origins, PostAssertions assertions)
    : window_{window.mpi()} {
  PORTOLAN_MPI(MPI_Win_post, origins.mpi(), mode(assertions), window_);
}

ExposureEpoch::~ExposureEpoch() noexcept(false) {
  if (window_ != MPI_WIN_NULL && may_free_collectively()) close();
}

void ExposureEpoch::close() {
  if (window_ != MPI_WIN_NULL) PORTOLAN_MPI(MPI_Win_wait, std::exchange(window_, MPI_WIN_NULL));
}

bool ExposureEpoch::try_close() {
  if (window_ == MPI_WIN_NULL) return true;
  int done = 0;
  PORTOLAN_MPI(MPI_Win_test, window_, &done);
  if (done != 0) window_ = MPI_WIN_NULL;
  return done != 0;
}

LockEpoch::LockEpoch(const Window& window, int rank, Lock lock, Check check)
    : PassiveAccess{window}, rank_{rank} {
  PORTOLAN_MPI(MPI_Win_lock, lock == Lock::shared ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, rank,
               mode(check), mpi());
}

LockEpoch::~LockEpoch() noexcept(false) {
  if (is_open()) check_unless_unwinding(MPI_Win_unlock(rank_, leave()), "MPI_Win_unlock");
}

void LockEpoch::close() { PORTOLAN_MPI(MPI_Win_unlock, rank_, leave()); }

LockAllEpoch::LockAllEpoch(const Window& window, Check check) : PassiveAccess{window} {
  PORTOLAN_MPI(MPI_Win_lock_all, mode(check), mpi());
}

LockAllEpoch::~LockAllEpoch() noexcept(false) {
  if (is_open()) check_unless_unwinding(MPI_Win_unlock_all(leave()), "MPI_Win_unlock_all");
}

void LockAllEpoch::close() { PORTOLAN_MPI(MPI_Win_unlock_all, leave()); }

}  // namespace portolan::comm
