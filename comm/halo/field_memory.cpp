#include <portolan/comm/halo/field_memory.hpp>

#include <cstring>
#include <stdexcept>

#include <portolan/comm/core/agree.hpp>

namespace portolan::comm::halo_impl {

FieldMemory::FieldMemory(const Communicator& world, transport::Place place, std::size_t bytes)
    : world_{world},
      directory_{world.cached<Directory>()},
      id_{++directory_.made_},
      bytes_{bytes},
      segment_{world.share_everywhere(place, bytes)} {
  if (segment_) {
    data_ = segment_.part(world.topology().seat().rank_in_node);
    directory_.entries_.push_back(this);
  } else if (const auto failure = first_failure(world.mpi(), [&] { fallback_ = {place, bytes}; })) {
    throw std::runtime_error{"SharedField: " + *failure};
  } else {
    data_ = fallback_.data();
  }
  if (place == transport::Place::device) {
    Kokkos::deep_copy(Kokkos::View<char*, portable::Memory>{reinterpret_cast<char*>(data_), bytes},
                      '\0');
  } else if (!segment_) {
    std::memset(data_, 0, bytes);
  }
}

FieldMemory::~FieldMemory() {
  portable::arch::fence(world_.space(), "portolan::SharedField::free");
  std::erase(directory_.entries_, this);
}

Locator FieldMemory::Directory::locate(const std::byte* address) const {
  for (const FieldMemory* entry : entries_) {
    const std::uint64_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(entry->data_);
    if (offset < entry->bytes_) return {entry->id_, offset};
  }
  return {};
}

std::byte* FieldMemory::Directory::resolve(const Locator& locator, int rank_in_node) const {
  for (const FieldMemory* entry : entries_) {
    if (entry->id_ == locator.field) return entry->segment_.part(rank_in_node) + locator.offset;
  }
  return nullptr;
}

}  // namespace portolan::comm::halo_impl
