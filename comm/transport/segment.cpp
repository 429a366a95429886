#include <portolan/comm/transport/segment.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <numeric>

#include <sys/mman.h>
#include <unistd.h>

#include <portolan/comm/window/room.hpp>
#include <portolan/portable/arch/decoy.hpp>

namespace portolan::comm::transport {
namespace {

namespace arch = portable::arch;

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

// Unlike a first touch, this reports a full file system as an error. It needs Linux 5.14.
bool back_with_pages([[maybe_unused]] std::byte* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  return madvise(start, bytes, MADV_POPULATE_WRITE) == 0 || errno == EINVAL;
#else
  return true;
#endif
}

}  // namespace

Segment::Segment(MPI_Comm node, Place place, std::size_t bytes, std::size_t limit) : node_{node} {
  const std::vector<std::size_t> sizes = all_gather(node, round_up(bytes, page_size()));
  const std::size_t total = std::reduce(sizes.begin(), sizes.end());
  Refusal refusal;
  if (total > limit || limit == 0) {
    refusal = "sharing " + std::to_string(total) + " bytes would pass the limit of " +
              std::to_string(limit) + " that the communicator was given";
  } else if (place != Place::device) {
    refusal = lack_of_room(total, sizes.size());
  }
  refusal = first_message(node, refusal);
  if (!refusal) refusal = place == Place::device ? map_device(bytes) : map_host(sizes);
  if (!refusal && place == Place::pinned) refusal = pin_parts(sizes);
  if (refusal) {
    release();
    refusal_ = *refusal;
  }
}

Segment::Refusal Segment::map_host(const std::vector<std::size_t>& sizes) {
  // The parts are contiguous, and a spare page lets them start on a page boundary.
  const int me = rank_of(node_);
  const std::size_t page = page_size();
  try {
    window_.emplace(node_, WindowOptions{.flavour = Flavour::shared,
                                         .bytes = sizes[me] + (me == 0 ? page : 0)});
  } catch (const WindowError& error) {
    return error.what();
  }
  std::byte* const base = window_->shared(0).data();
  const auto address = reinterpret_cast<std::uintptr_t>(base);
  std::byte* next = base + (round_up(address, page) - address);
  for (const std::size_t size : sizes) parts_.push_back(std::exchange(next, next + size));

  const bool backed = back_with_pages(parts_[me], sizes[me]);
  if (backed) std::memset(parts_[me], 0, sizes[me]);
  if (all_of(node_, backed)) return std::nullopt;
  return "the system has no pages left for shared memory";
}

Segment::Refusal Segment::pin_parts(const std::vector<std::size_t>& sizes) {
  const std::size_t total = std::reduce(sizes.begin(), sizes.end());
  const bool pinned = total == 0 || mappings_.emplace_back(arch::pin(parts_.front(), total));
  if (all_of(node_, pinned)) return std::nullopt;
  return "the GPU refused to map node-shared host memory";
}

Segment::Refusal Segment::map_device(std::size_t bytes) {
  // A GPU-aware MPI keeps peers' buffers mapped after they are freed, and CUDA will not map their
  // addresses again. So a part gets device pages of its own, and refused pages are held while
  // others are tried.
  constexpr std::size_t attempts = 8;
  const auto me = static_cast<std::size_t>(rank_of(node_));
  std::vector<arch::Block> refused;
  while (refused.size() < attempts) {
    device_ = arch::allocate_device(round_up(bytes + 1, arch::Decoy::page_bytes));
    if (!all_of(node_, device_ != nullptr)) return "no room in device memory";
    const auto handle = arch::export_device(device_.get());
    if (!all_of(node_, handle.has_value())) return "device memory cannot be exported (no CUDA IPC)";

    for (const arch::IpcHandle& theirs : all_gather(node_, handle.value_or(arch::IpcHandle{}))) {
      parts_.push_back(parts_.size() == me
                           ? device_.get()
                           : mappings_.emplace_back(arch::import_device(theirs)).get());
    }
    if (all_of(node_, std::ranges::count(parts_, nullptr) == 0)) return std::nullopt;
    mappings_.clear();
    parts_.clear();
    PORTOLAN_MPI(MPI_Barrier, node_);
    refused.push_back(std::move(device_));
  }
  return "a rank cannot map another's device memory (CUDA IPC refused)";
}

void Segment::release() noexcept {
  const bool exported = device_ && !parts_.empty();
  mappings_.clear();
  parts_.clear();
  window_.reset();
  if (exported && may_free_collectively()) {
    MPI_Barrier(node_);
  } else if (exported) {
    device_.get_deleter() = [](std::byte*) {};  // other ranks may still be using it
  }
  device_.reset();
}

void Segment::swap(Segment& other) noexcept {
  std::swap(node_, other.node_);
  window_.swap(other.window_);
  device_.swap(other.device_);
  mappings_.swap(other.mappings_);
  parts_.swap(other.parts_);
  refusal_.swap(other.refusal_);
}

}  // namespace portolan::comm::transport
