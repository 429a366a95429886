#pragma once

#include <cstddef>

#include <sys/mman.h>

namespace portolan::portable::arch {

/// Lets device memory be handed to a library that may not know of GPUs, without a crash.
///
/// Device addresses are reserved in the host's address space too, as pages without access. Opening
/// them puts host zeros behind the same pointer. A library that ignores the GPU moves those, which
/// a check then finds; only one that knows it moves the device's data.
class Decoy {
 public:
  /// A device page. A block of whole ones shares its addresses with no other.
  static constexpr std::size_t page_bytes = std::size_t{2} << 20U;

  /// `device` is a block of whole pages from allocate_device, or null.
  Decoy(std::byte* device, std::size_t bytes)
      : device_{device},
        bytes_{bytes},
        open_{device != nullptr && mprotect(device, bytes, PROT_READ | PROT_WRITE) == 0} {}
  Decoy(const Decoy&) = delete;
  Decoy& operator=(const Decoy&) = delete;
  ~Decoy() {
    if (!open_) return;
    madvise(device_, bytes_, MADV_DONTNEED);
    mprotect(device_, bytes_, PROT_NONE);
  }

  /// Whether it is in place.
  explicit operator bool() const { return open_; }

 private:
  std::byte* device_;
  std::size_t bytes_;
  bool open_;
};

}  // namespace portolan::portable::arch
