#include <portolan/bench/rma/rma.hpp>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench {

void add_rma(Registry& registry) {
  const rma::Catalogue all{registry};
  rma::add_synchronisation(all);
  rma::add_transfers(all);
  rma::add_datatypes(all);
  rma::add_polling(all);
  rma::add_two_sided(all);
  rma::add_border(all);
  rma::add_streams(all.without({"warm"}));
}

}  // namespace portolan::bench
