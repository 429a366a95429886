#pragma once

#include <cstddef>

#include <portolan/portable/arch/sharing.hpp>

namespace portolan::comm::transport {

/// A kind of memory. In a build for CPUs all three are plain host memory.
enum class Place {
  host,
  pinned,  ///< host memory that kernels can reach too: the staging area for MPI
  device,
};

/// Uninitialised bytes that belong to one rank, aligned to 256.
class Buffer {
 public:
  Buffer() = default;
  /// Throws std::runtime_error, with the size and place, if there is no room.
  Buffer(Place place, std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return block_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  portable::arch::Block block_ = portable::arch::no_block();
  std::size_t size_ = 0;
};

/// `bytes` rounded up to a multiple of `unit`.
constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

}  // namespace portolan::comm::transport
