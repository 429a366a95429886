#pragma once

#include <span>
#include <vector>

#include <portolan/comm/halo/exchanger.hpp>

namespace portolan::comm::halo_impl {

/// Times exchangers on the caller's own fields, and leaves those as it found them.
class TrialTimer {
 public:
  /// Collective. Saves the ghosts. Throws std::runtime_error on all ranks if any has no room.
  TrialTimer(const Communicator& world, const Layout& layout, std::span<const Field> fields);

  /// Collective. The median, over a few exchanges, of the slowest rank's seconds.
  double time(Exchanger& exchanger) const;

 private:
  void restore() const;

  Communicator world_;
  std::span<const Field> fields_;
  transport::Buffer saved_;
  std::vector<std::byte*> bases_;
  MoveTable restore_;
};

}  // namespace portolan::comm::halo_impl
