#include <portolan/bench/cli/families.hpp>

#include <portolan/bench/collective/collective.hpp>
#include <portolan/bench/compute/compute.hpp>
#include <portolan/bench/halo/halo.hpp>
#include <portolan/bench/kernels/kernels.hpp>
#include <portolan/bench/memory/memory.hpp>
#include <portolan/bench/p2p/p2p.hpp>
#include <portolan/bench/rma/rma.hpp>
#include <portolan/bench/runtime/runtime.hpp>

namespace portolan::bench {

const Registry& all_benchmarks() {
  static const Registry all = [] {
    Registry registry;
    add_memory(registry);
    add_compute(registry);
    add_runtime(registry);
    add_kernels(registry);
    add_p2p(registry);
    add_halo(registry);
    add_collective(registry);
    add_rma(registry);
    return registry;
  }();
  return all;
}

}  // namespace portolan::bench
