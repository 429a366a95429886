#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <portolan/comm/communicator.hpp>

namespace portolan::comm::halo_impl {

/// Names an address in a rank's SharedField to the other ranks of its node.
struct Locator {
  std::uint64_t field = 0;  ///< 0 for an address in none
  std::uint64_t offset = 0;

  bool operator==(const Locator&) const = default;
};

/// The memory of a SharedField: node-shared if that is granted to all ranks, else private.
class FieldMemory {
 public:
  /// Collective, as is destruction. Throws std::runtime_error on all ranks if any has no room.
  FieldMemory(const Communicator& world, transport::Place place, std::size_t bytes);
  FieldMemory(const FieldMemory&) = delete;
  FieldMemory& operator=(const FieldMemory&) = delete;
  ~FieldMemory();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] const transport::Segment& segment() const { return segment_; }

  /// The shared field memory of one communicator.
  class Directory {
   public:
    [[nodiscard]] Locator locate(const std::byte* address) const;
    /// The address that rank `rank_in_node` means by `locator`; null if there is none.
    [[nodiscard]] std::byte* resolve(const Locator& locator, int rank_in_node) const;

   private:
    friend FieldMemory;
    std::vector<const FieldMemory*> entries_;
    std::uint64_t made_ = 0;
  };

 private:
  Communicator world_;
  Directory& directory_;
  std::uint64_t id_;
  std::size_t bytes_;
  transport::Segment segment_;
  transport::Buffer fallback_;
  std::byte* data_ = nullptr;
};

}  // namespace portolan::comm::halo_impl
