#include <portolan/bench/payload/region.hpp>

#include <cstdlib>

#include <fmt/core.h>

namespace portolan::bench::payload {
namespace {

namespace arch = portable::arch;

constexpr std::size_t host_page_bytes = 4096;

/// At least one page, so that even an empty message has an address.
std::size_t whole_pages(std::size_t bytes, std::size_t page) { return (bytes / page + 1) * page; }

}  // namespace

Axis memory_axis() {
  return {.name = "memory",
          .kind = Axis::Kind::choice,
          .help = "where the buffers are",
          .values = "host",
          .choices = {"host", "device"}};
}

Memory memory_of(const State& state) {
  if (state.get<std::string>("memory") == "host") return Memory::host;
  state.skip_if(!state.machine().gpu, "device memory needs a GPU and the cuda preset");
  state.skip_if(!Region::Device{arch::Decoy::page_bytes}.decoy,
                "this system offers no safe way to try MPI on device memory");
  return Memory::device;
}

void needs_regions(const State& state, Memory memory, double bytes) {
  // On the host a device region has its view, and its decoy if MPI touches that.
  state.needs(memory == Memory::host ? Footprint{.host = bytes}
                                     : Footprint{.device = bytes, .host = 2 * bytes});
}

Region::Device::Device(std::size_t bytes)
    : block{arch::allocate_device(bytes)}, decoy{block.get(), bytes} {}

Region::Region(Memory memory, std::size_t bytes)
    : host_{static_cast<std::byte*>(
                std::aligned_alloc(host_page_bytes, whole_pages(bytes, host_page_bytes))),
            [](std::byte* host) { std::free(host); }},
      device_{memory == Memory::device
                  ? std::make_unique<Device>(whole_pages(bytes, arch::Decoy::page_bytes))
                  : nullptr},
      data_{device_ ? device_->block.get() : host_.get()},
      view_{host_.get(), bytes} {
  if (!host_ || (device_ && !device_->decoy)) {
    throw std::runtime_error{fmt::format("no room for a buffer of {} bytes", bytes)};
  }
}

void Region::upload() const {
  if (device_) arch::copy_now(data_, view_.data(), view_.size());
}

void Region::download() const {
  if (device_) arch::copy_now(view_.data(), data_, view_.size());
}

}  // namespace portolan::bench::payload
