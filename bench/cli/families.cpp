#include <portolan/bench/cli/families.hpp>

namespace portolan::bench {

const Registry& all_benchmarks() {
  static const Registry all = [] {
    Registry registry;
    return registry;
  }();
  return all;
}

}  // namespace portolan::bench
