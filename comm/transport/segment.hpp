#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <portolan/comm/core/mpi.hpp>
#include <portolan/comm/transport/buffer.hpp>
#include <portolan/comm/window/window.hpp>

namespace portolan::comm::transport {

/// Memory that every rank of a node can address, in one part for each rank.
///
/// Host and pinned segments come from MPI_Win_allocate_shared, start as zeros, and are backed by
/// real pages, so touching them never raises SIGBUS. Device segments are mapped by CUDA IPC and
/// start uninitialised. Every part is aligned to 256 bytes at least.
///
/// Construction and destruction are collective over the node. Either every rank of the node gets
/// the segment or none does; other nodes may fare differently.
class Segment {
 public:
  Segment() = default;
  /// `bytes` is the size of the caller's part. The parts together may take up to `limit`.
  Segment(MPI_Comm node, Place place, std::size_t bytes, std::size_t limit);
  Segment(Segment&& other) noexcept { swap(other); }
  Segment& operator=(Segment other) noexcept {
    swap(other);
    return *this;
  }
  ~Segment() { release(); }

  static Segment refused(std::string reason) {
    Segment none;
    none.refusal_ = std::move(reason);
    return none;
  }

  explicit operator bool() const { return !parts_.empty(); }
  /// Why there is no segment, in the same words on every rank of the node.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  [[nodiscard]] std::byte* part(int rank_in_node) const { return parts_[rank_in_node]; }

 private:
  using Refusal = std::optional<std::string>;
  Refusal map_host(const std::vector<std::size_t>& sizes);
  Refusal pin_parts(const std::vector<std::size_t>& sizes);
  Refusal map_device(std::size_t bytes);
  void release() noexcept;
  void swap(Segment& other) noexcept;

  MPI_Comm node_ = MPI_COMM_NULL;
  std::optional<Window> window_;
  portable::arch::Block device_ = portable::arch::no_block();
  std::vector<portable::arch::Block> mappings_;
  std::vector<std::byte*> parts_;
  std::string refusal_;
};

}  // namespace portolan::comm::transport
