#pragma once

#include <memory>
#include <span>
#include <vector>

#include <portolan/comm/halo/exchanger.hpp>

namespace portolan::comm::halo_impl {

struct Chosen {
  std::unique_ptr<Exchanger> exchanger;
  std::vector<Trial> trials;
};

/// Collective. The exchanger for `method`. Where that leaves a choice, the rivals are timed on
/// `fields`, whose contents are as before afterwards. Throws MethodUnavailable on all ranks.
Chosen choose_exchanger(const Communicator& world, const Layout& layout,
                        std::span<const Field> fields, HaloMethod method);

}  // namespace portolan::comm::halo_impl
