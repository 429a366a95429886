#pragma once

#include <memory>
#include <span>

#include <portolan/bench/harness/axis.hpp>
#include <portolan/bench/harness/state.hpp>
#include <portolan/portable/arch/decoy.hpp>
#include <portolan/portable/arch/sharing.hpp>

namespace portolan::bench::payload {

enum class Memory { host, device };

/// The axis `memory`. It defaults to the host.
Axis memory_axis();

/// Collective. That axis's value. Skips `device` where there is none, or it cannot be made safe.
Memory memory_of(const State& state);

/// Collective. Skips unless each rank has room for regions of `bytes` in all.
void needs_regions(const State& state, Memory memory, double bytes);

/// Page-aligned bytes for MPI, with a view through which the CPU fills and checks them.
/// Device memory stands behind a Decoy, so an MPI without GPU support fails a check, not the run.
class Region {
 public:
  Region(Memory memory, std::size_t bytes);
  /// Stands for host memory that is another's, or for none.
  explicit Region(std::span<std::byte> host = {}) : data_{host.data()}, view_{host} {}

  [[nodiscard]] Memory memory() const { return device_ ? Memory::device : Memory::host; }
  /// The pointer for MPI.
  [[nodiscard]] std::byte* data() const { return data_; }
  /// The same bytes on the host, and a copy of them on a device.
  [[nodiscard]] std::span<std::byte> view() const { return view_; }
  /// These bring the memory up to date with the view, and the view with the memory.
  void upload() const;
  void download() const;

 private:
  struct Device {
    explicit Device(std::size_t bytes);
    portable::arch::Block block;
    portable::arch::Decoy decoy;
  };
  friend Memory memory_of(const State& state);

  portable::arch::Block host_ = portable::arch::no_block();
  std::unique_ptr<Device> device_;
  std::byte* data_;
  std::span<std::byte> view_;
};

}  // namespace portolan::bench::payload
