#pragma once
// MPI's C interface with errors as exceptions and handles that free themselves.

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <mpi.h>

namespace portolan::comm {

/// An MPI call that returned an error.
class MpiError : public std::runtime_error {
 public:
  MpiError(int code, const char* call);
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

/// Throws MpiError unless `code`, which the MPI function named `call` returned, is MPI_SUCCESS.
inline void check(int code, const char* call) {
  if (code != MPI_SUCCESS) [[unlikely]] {
    throw MpiError{code, call};
  }
}

/// Calls an MPI function and checks its return code: PORTOLAN_MPI(MPI_Barrier, comm).
#define PORTOLAN_MPI(function, ...) ::portolan::comm::check(function(__VA_ARGS__), #function)

/// Whether MPI has been started and not yet stopped.
bool mpi_is_running() noexcept;

/// Whether a destructor may make a collective call: MPI is running and no exception is unwinding,
/// in which case the other ranks might never join the call.
bool may_free_collectively() noexcept;

/// An MPI communicator that this object owns, and whose calls return their errors.
class OwnedComm {
 public:
  OwnedComm() = default;
  OwnedComm(OwnedComm&& other) noexcept : comm_{std::exchange(other.comm_, MPI_COMM_NULL)} {}
  OwnedComm& operator=(OwnedComm other) noexcept {
    std::swap(comm_, other.comm_);
    return *this;
  }
  ~OwnedComm();

  /// These three are collective over `parent`. Ranks keep their order.
  static OwnedComm duplicate(MPI_Comm parent);
  /// A rank that passes MPI_UNDEFINED as `colour` gets an empty object.
  static OwnedComm split(MPI_Comm parent, int colour);
  /// The ranks that can share memory with the caller.
  static OwnedComm split_by_node(MPI_Comm parent);

  [[nodiscard]] MPI_Comm get() const { return comm_; }
  explicit operator bool() const { return comm_ != MPI_COMM_NULL; }

 private:
  explicit OwnedComm(MPI_Comm comm);
  MPI_Comm comm_ = MPI_COMM_NULL;
};

int rank_of(MPI_Comm comm);
int size_of(MPI_Comm comm);

/// Collective. Whether `mine` is true on every rank.
bool all_of(MPI_Comm comm, bool mine);

/// Collective. Every rank's `mine`, in rank order.
template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> all_gather(MPI_Comm comm, const T& mine) {
  std::vector<T> all(static_cast<std::size_t>(size_of(comm)));
  constexpr int bytes = sizeof(T);
  PORTOLAN_MPI(MPI_Allgather, &mine, bytes, MPI_BYTE, all.data(), bytes, MPI_BYTE, comm);
  return all;
}

/// Collective. Every rank's text, in rank order.
std::vector<std::string> all_gather_text(MPI_Comm comm, std::string_view mine);

/// Collective. The message of the lowest rank that has one, on every rank, so that all of them
/// can skip, fall back or throw alike.
std::optional<std::string> first_message(MPI_Comm comm, const std::optional<std::string>& mine);

}  // namespace portolan::comm
