#pragma once

#include <portolan/bench/p2p/p2p.hpp>
#include <portolan/bench/rma/rma.hpp>

namespace portolan::test {

inline const bench::Registry& mpi_families() {
  static const bench::Registry all = [] {
    bench::Registry registry;
    add_p2p(registry);
    add_rma(registry);
    return registry;
  }();
  return all;
}

}  // namespace portolan::test
