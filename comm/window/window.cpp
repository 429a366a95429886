#include <portolan/comm/window/window.hpp>

namespace portolan::comm {
namespace {

class Info {
 public:
  explicit Info(const std::map<std::string, std::string>& hints) {
    if (!hints.empty()) PORTOLAN_MPI(MPI_Info_create, &info_);
    for (const auto& [key, value] : hints) {
      PORTOLAN_MPI(MPI_Info_set, info_, key.c_str(), value.c_str());
    }
  }
  Info(const Info&) = delete;
  Info& operator=(const Info&) = delete;
  ~Info() {
    if (info_ != MPI_INFO_NULL) MPI_Info_free(&info_);
  }
  [[nodiscard]] MPI_Info get() const { return info_; }

 private:
  MPI_Info info_ = MPI_INFO_NULL;
};

/// Makes the caller's communicator return its errors for a while.
class ReturningErrors {
 public:
  explicit ReturningErrors(MPI_Comm comm) : comm_{comm} {
    PORTOLAN_MPI(MPI_Comm_get_errhandler, comm, &saved_);
    PORTOLAN_MPI(MPI_Comm_set_errhandler, comm, MPI_ERRORS_RETURN);
  }
  ReturningErrors(const ReturningErrors&) = delete;
  ReturningErrors& operator=(const ReturningErrors&) = delete;
  ~ReturningErrors() {
    MPI_Comm_set_errhandler(comm_, saved_);
    MPI_Errhandler_free(&saved_);
  }

 private:
  MPI_Comm comm_;
  MPI_Errhandler saved_ = MPI_ERRHANDLER_NULL;
};

std::optional<std::string> fault_in(const WindowOptions& options) {
  if (!borrows_memory(options.flavour) && options.memory != nullptr) {
    return "an allocated or shared window takes its memory from MPI, but memory was given";
  }
  if (borrows_memory(options.flavour) && options.memory == nullptr && options.bytes > 0) {
    return "a created or dynamic window needs the caller's memory, but none was given";
  }
  // MPI reports an info's errors to MPI_COMM_WORLD, which usually aborts.
  for (const auto& [key, value] : options.hints) {
    if (!is_valid_hint(key, value)) return "the hint '" + key + "' is empty or too long for MPI";
  }
  return std::nullopt;
}

}  // namespace

OwnedWindow::OwnedWindow(MPI_Comm comm, const WindowOptions& options) {
  const Info info{options.hints};
  const auto bytes = static_cast<MPI_Aint>(options.bytes);
  void* base = options.memory;
  switch (options.flavour) {
    case Flavour::create:
      PORTOLAN_MPI(MPI_Win_create, base, bytes, 1, info.get(), comm, &window_);
      break;
    case Flavour::allocate:
      PORTOLAN_MPI(MPI_Win_allocate, bytes, 1, info.get(), comm, static_cast<void*>(&base),
                   &window_);
      break;
    case Flavour::shared:
      PORTOLAN_MPI(MPI_Win_allocate_shared, bytes, 1, info.get(), comm, static_cast<void*>(&base),
                   &window_);
      break;
    case Flavour::dynamic:
      PORTOLAN_MPI(MPI_Win_create_dynamic, info.get(), comm, &window_);
      break;
  }
  PORTOLAN_MPI(MPI_Win_set_errhandler, window_, MPI_ERRORS_RETURN);
  if (options.flavour == Flavour::dynamic && bytes > 0) {
    PORTOLAN_MPI(MPI_Win_attach, window_, base, bytes);
  }
  memory_ = {static_cast<std::byte*>(base), options.bytes};
}

OwnedWindow::~OwnedWindow() {
  if (window_ == MPI_WIN_NULL || !may_free_collectively()) return;
  // Freeing detaches too, and only after the other ranks have finished with the memory.
  MPI_Win_free(&window_);
}

void OwnedWindow::swap(OwnedWindow& other) noexcept {
  std::swap(window_, other.window_);
  std::swap(memory_, other.memory_);
}

Window::Window(MPI_Comm comm, const WindowOptions& options) {
  const ReturningErrors returning{comm};
  if (const auto fault = first_message(comm, fault_in(options))) {
    throw std::invalid_argument{*fault};
  }
  std::optional<std::string> refusal;
  try {
    owned_ = OwnedWindow{comm, options};
  } catch (const MpiError& error) {
    refusal = error.what();
  }
  // Unwinding abandons the window on the ranks that got one.
  if (const auto first = first_message(comm, refusal)) throw WindowError{*first};

  Part mine{.bytes = options.bytes};
  if (options.flavour == Flavour::dynamic) {
    PORTOLAN_MPI(MPI_Get_address, options.memory, &mine.base);
  }
  parts_ = all_gather(comm, mine);
}

std::span<std::byte> Window::shared(int rank) const {
  MPI_Aint bytes = 0;
  int unit = 0;
  void* base = nullptr;
  PORTOLAN_MPI(MPI_Win_shared_query, mpi(), rank, &bytes, &unit, static_cast<void*>(&base));
  return {static_cast<std::byte*>(base), parts_.at(rank).bytes};
}

MPI_Aint Window::outside(Target target, std::size_t extent) const {
  using std::to_string;
  if (target.rank == MPI_PROC_NULL) return 0;
  if (static_cast<std::size_t>(target.rank) >= parts_.size()) {
    throw std::out_of_range{"rank " + to_string(target.rank) + " is not among the window's " +
                            to_string(parts_.size())};
  }
  throw std::out_of_range{to_string(extent) + " bytes at offset " + to_string(target.offset) +
                          " do not fit in rank " + to_string(target.rank) + "'s " +
                          to_string(parts_[target.rank].bytes) + " bytes of the window"};
}

}  // namespace portolan::comm
