#pragma once
// Memory that other ranks can read and write. epoch.hpp has the operations.

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm {

/// The four ways in which MPI makes a window.
enum class Flavour {
  create,    ///< over the caller's memory
  allocate,  ///< over memory from MPI, which is the fastest on most libraries
  shared,    ///< the same, and all ranks, which must be on one node, can load and store it
  dynamic,   ///< over the caller's memory, attached after the window is made
};

/// Whether the caller provides the memory of such a window.
constexpr bool borrows_memory(Flavour flavour) {
  return flavour == Flavour::create || flavour == Flavour::dynamic;
}

struct WindowOptions {
  Flavour flavour = Flavour::allocate;
  std::size_t bytes = 0;  ///< on this rank; ranks may differ
  /// For `create` and `dynamic`: `bytes` bytes that outlive the window. Otherwise null.
  void* memory = nullptr;
  std::map<std::string, std::string> hints;  ///< MPI info keys, such as {"no_locks", "true"}
};

/// Whether MPI takes these as an info key and its value.
constexpr bool is_valid_hint(std::string_view key, std::string_view value) {
  return !key.empty() && key.size() < MPI_MAX_INFO_KEY && !value.empty() &&
         value.size() < MPI_MAX_INFO_VAL;
}

/// A window that MPI would not make. All ranks throw it alike, so all can fall back.
class WindowError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An MPI window and nothing more. Its calls return their errors. Most code wants Window.
class OwnedWindow {
 public:
  OwnedWindow() = default;
  /// Collective. Throws MpiError on the ranks where MPI fails, if `comm` returns its errors.
  OwnedWindow(MPI_Comm comm, const WindowOptions& options);
  OwnedWindow(OwnedWindow&& other) noexcept { swap(other); }
  OwnedWindow& operator=(OwnedWindow other) noexcept {
    swap(other);
    return *this;
  }
  /// Collective, unless an exception is unwinding: then the window is abandoned.
  ~OwnedWindow();

  [[nodiscard]] MPI_Win get() const { return window_; }
  [[nodiscard]] std::span<std::byte> memory() const { return memory_; }

 private:
  void swap(OwnedWindow& other) noexcept;

  MPI_Win window_ = MPI_WIN_NULL;
  std::span<std::byte> memory_;
};

/// A place in a window.
struct Target {
  int rank = 0;
  std::size_t offset = 0;  ///< in bytes from the start of that rank's part, in every flavour
};

/// A window that knows every rank's part, so that an operation beyond one throws instead of
/// overwriting that rank's other memory. It must not move or die while an epoch is open on it.
class Window {
 public:
  /// Collective. Throws WindowError on all ranks if MPI refuses on any.
  Window(MPI_Comm comm, const WindowOptions& options);

  [[nodiscard]] MPI_Win mpi() const { return owned_.get(); }
  /// This rank's part. Memory from MPI is uninitialised.
  [[nodiscard]] std::span<std::byte> local() const { return owned_.memory(); }
  /// Another rank's part of a `shared` window, for loads and stores.
  [[nodiscard]] std::span<std::byte> shared(int rank) const;

  /// MPI's displacement for `extent` bytes at `target`. Throws std::out_of_range if they are not
  /// all in the window. MPI_PROC_NULL passes.
  [[nodiscard]] MPI_Aint displacement(Target target, std::size_t extent) const {
    if (static_cast<std::size_t>(target.rank) < parts_.size()) [[likely]] {
      const Part& part = parts_[target.rank];
      if (extent <= part.bytes && target.offset <= part.bytes - extent) [[likely]] {
        return part.base + static_cast<MPI_Aint>(target.offset);
      }
    }
    return outside(target, extent);
  }

 private:
  struct Part {
    MPI_Aint base = 0;
    std::size_t bytes = 0;
  };

  [[nodiscard]] MPI_Aint outside(Target target, std::size_t extent) const;

  OwnedWindow owned_;
  std::vector<Part> parts_;
};

}  // namespace portolan::comm
