#include <portolan/bench/rma/rma.hpp>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench {

void add_rma(Registry& registry) {
  using namespace rma;
  const Axis warm =
      axes::flag("warm", "whether an untimed round precedes each timed one, on the same data");
  const Catalogue all = Catalogue{registry}.with({axes::window, axes::hints, payload::memory_axis(),
                                                  warm.with("false"), axes::type,
                                                  payload::bytes_axis("8,1K,64K,1M")});
  const Catalogue calls = all.with({payload::bytes_axis("8,64K")});
  add_lifetime(calls);
  add_synchronisation(calls);
  add_transfers(all);
  add_progress(calls);
  add_datatypes(all.without({"type"}));
  add_polling(all);
  add_two_sided(all.without({"window", "hints"}));
  add_border(all.without({"memory", "warm", "type"}));
  add_streams(all.without({"warm"}));
}

}  // namespace portolan::bench
