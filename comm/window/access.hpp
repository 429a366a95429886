#pragma once
// The one-sided operations. They are reached through an open epoch: see epoch.hpp.

#include <span>

#include <portolan/comm/window/layout.hpp>
#include <portolan/comm/window/window.hpp>

namespace portolan::comm {

/// A layout at a target, checked against the window's bounds once for all operations that take it.
/// The window and the layout must outlive it.
class Route {
 public:
  /// Throws std::out_of_range if the layout reaches beyond the target's part.
  Route(const Window& window, const Layout& layout, Target target)
      : handle_{window.mpi()},
        displacement_{window.displacement(target, layout.extent())},
        type_{layout.type()},
        count_{layout.count()},
        rank_{target.rank} {}

  [[nodiscard]] int rank() const { return rank_; }

 private:
  friend class Access;
  MPI_Win handle_;
  MPI_Aint displacement_;
  MPI_Datatype type_;
  int count_;
  int rank_;
};

/// What every access epoch allows. An operation only starts: its buffers must stay as they are
/// until the epoch closes or is flushed. Origin and target use the same layout.
class Access {
 public:
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;

  void put(const void* from, const Route& to) const {
    PORTOLAN_MPI(MPI_Put, from, to.count_, to.type_, to.rank_, to.displacement_, to.count_,
                 to.type_, mpi(to));
  }
  void get(void* into, const Route& from) const {
    PORTOLAN_MPI(MPI_Get, into, from.count_, from.type_, from.rank_, from.displacement_,
                 from.count_, from.type_, mpi(from));
  }
  /// Atomic for each element. `op` is a predefined operation or MPI_REPLACE.
  void accumulate(const void* from, const Route& to, MPI_Op op) const {
    PORTOLAN_MPI(MPI_Accumulate, from, to.count_, to.type_, to.rank_, to.displacement_, to.count_,
                 to.type_, op, mpi(to));
  }
  /// The same, and `before` receives what was there. `op` may be MPI_NO_OP.
  void get_accumulate(const void* from, void* before, const Route& to, MPI_Op op) const {
    PORTOLAN_MPI(MPI_Get_accumulate, from, to.count_, to.type_, before, to.count_, to.type_,
                 to.rank_, to.displacement_, to.count_, to.type_, op, mpi(to));
  }

  void put(const void* from, const Layout& layout, Target to) const {
    put(from, {window(), layout, to});
  }
  void get(void* into, const Layout& layout, Target from) const {
    get(into, {window(), layout, from});
  }
  void accumulate(const void* from, const Layout& layout, Target to, MPI_Op op) const {
    accumulate(from, {window(), layout, to}, op);
  }
  void get_accumulate(const void* from, void* before, const Layout& layout, Target to,
                      MPI_Op op) const {
    get_accumulate(from, before, {window(), layout, to}, op);
  }

  template <class T, std::size_t N>
  void put(std::span<T, N> from, Target to) const {
    put(from.data(), Layout::of<T>(from.size()), to);
  }
  template <class T, std::size_t N>
  void get(std::span<T, N> into, Target from) const {
    get(into.data(), Layout::of<T>(into.size()), from);
  }
  template <class T, std::size_t N>
    requires std::is_arithmetic_v<T>
  void accumulate(std::span<T, N> from, Target to, MPI_Op op) const {
    accumulate(from.data(), Layout::of<T>(from.size()), to, op);
  }

  /// These take pointers because MPI may read and write the values after the call returns.
  template <class T>
  void fetch_and_op(const T* operand, T* before, Target to, MPI_Op op) const {
    PORTOLAN_MPI(MPI_Fetch_and_op, operand, before, predefined_type<T>(), to.rank,
                 place(to, sizeof(T)), op, mpi());
  }
  template <std::integral T>
  void compare_and_swap(const T* desired, const T* expected, T* before, Target to) const {
    PORTOLAN_MPI(MPI_Compare_and_swap, desired, expected, before, predefined_type<T>(), to.rank,
                 place(to, sizeof(T)), mpi());
  }

 protected:
  explicit Access(const Window& window) : window_{&window}, handle_{window.mpi()} {}
  ~Access() = default;

  [[nodiscard]] const Window& window() const { return *window_; }
  /// Throws std::logic_error if the epoch has been closed.
  [[nodiscard]] MPI_Win mpi() const {
    if (!is_open()) [[unlikely]] {
      refuse();
    }
    return handle_;
  }
  [[nodiscard]] MPI_Aint place(Target target, std::size_t extent) const {
    return window().displacement(target, extent);
  }
  [[nodiscard]] bool is_open() const { return handle_ != MPI_WIN_NULL; }
  /// Marks the epoch closed, and gives the window for the closing call.
  MPI_Win leave() {
    MPI_Win handle = mpi();
    handle_ = MPI_WIN_NULL;
    return handle;
  }

 private:
  [[nodiscard]] MPI_Win mpi(const Route& route) const {
    if (route.handle_ != handle_) [[unlikely]] {
      refuse();
    }
    return handle_;
  }
  [[noreturn]] void refuse() const;

  const Window* window_;
  /// Null once closed. It is a copy, since a load through `window_` shows in a small put.
  MPI_Win handle_;
};

/// A request-based operation in flight. Destroying it waits.
class [[nodiscard]] AccessRequest {
 public:
  AccessRequest() = default;
  AccessRequest(AccessRequest&& other) noexcept
      : request_{std::exchange(other.request_, MPI_REQUEST_NULL)} {}
  AccessRequest& operator=(AccessRequest other) noexcept {
    std::swap(request_, other.request_);
    return *this;
  }
  ~AccessRequest() {
    if (request_ != MPI_REQUEST_NULL) MPI_Wait(&request_, MPI_STATUS_IGNORE);
  }

  /// Afterwards a get's data has arrived, and a put's buffer may be reused.
  void wait() { PORTOLAN_MPI(MPI_Wait, &request_, MPI_STATUS_IGNORE); }
  [[nodiscard]] bool test() {
    int done = 0;
    PORTOLAN_MPI(MPI_Test, &request_, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }

 private:
  friend class PassiveAccess;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

/// What MPI allows only under a lock.
class PassiveAccess : public Access {
 public:
  /// Completes the operations so far, here and at their target.
  void flush(int rank) const { PORTOLAN_MPI(MPI_Win_flush, rank, mpi()); }
  void flush_all() const { PORTOLAN_MPI(MPI_Win_flush_all, mpi()); }
  /// Completes them here only: their buffers may be reused.
  void flush_local(int rank) const { PORTOLAN_MPI(MPI_Win_flush_local, rank, mpi()); }
  void flush_local_all() const { PORTOLAN_MPI(MPI_Win_flush_local_all, mpi()); }
  /// Orders this rank's loads and stores of the window against other ranks' operations.
  void sync() const { PORTOLAN_MPI(MPI_Win_sync, mpi()); }

  AccessRequest request_put(const void* from, const Layout& layout, Target to) const {
    AccessRequest pending;
    PORTOLAN_MPI(MPI_Rput, from, layout.count(), layout.type(), to.rank, place(to, layout.extent()),
                 layout.count(), layout.type(), mpi(), &pending.request_);
    return pending;
  }
  AccessRequest request_get(void* into, const Layout& layout, Target from) const {
    AccessRequest pending;
    PORTOLAN_MPI(MPI_Rget, into, layout.count(), layout.type(), from.rank,
                 place(from, layout.extent()), layout.count(), layout.type(), mpi(),
                 &pending.request_);
    return pending;
  }
  AccessRequest request_accumulate(const void* from, const Layout& layout, Target to,
                                   MPI_Op op) const {
    AccessRequest pending;
    PORTOLAN_MPI(MPI_Raccumulate, from, layout.count(), layout.type(), to.rank,
                 place(to, layout.extent()), layout.count(), layout.type(), op, mpi(),
                 &pending.request_);
    return pending;
  }
  AccessRequest request_get_accumulate(const void* from, void* before, const Layout& layout,
                                       Target to, MPI_Op op) const {
    AccessRequest pending;
    PORTOLAN_MPI(MPI_Rget_accumulate, from, layout.count(), layout.type(), before, layout.count(),
                 layout.type(), to.rank, place(to, layout.extent()), layout.count(), layout.type(),
                 op, mpi(), &pending.request_);
    return pending;
  }

 protected:
  using Access::Access;
};

}  // namespace portolan::comm
