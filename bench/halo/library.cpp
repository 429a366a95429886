#include <portolan/bench/halo/library.hpp>

#include <algorithm>
#include <optional>
#include <set>

#include <portolan/bench/harness/clock.hpp>

namespace portolan::bench::halo {

void on_domain(State& state, const Domain::Options& options,
               const std::function<void(const Domain&, Allocator&)>& body) {
  std::optional<std::string> refusal;
  {
    const Domain domain{state, options};
    Allocator allocator{state};
    try {
      body(domain, allocator);
    } catch (const comm::MethodUnavailable& error) {
      refusal = error.what();
    }
  }
  state.skip_if_any(refusal);
}

comm::Halo<3> make_plan(State& state, const Domain& domain, const std::vector<comm::Field>& fields,
                        comm::Neighbours neighbours) {
  const auto method = *std::ranges::find(comm::halo_methods, state.get<std::string>("method"),
                                         [](comm::HaloMethod each) { return name(each); });
  PORTOLAN_MPI(MPI_Barrier, state.comm());
  const double start = now();
  comm::Halo<3> plan{domain.grid(), fields, {domain.widths(), neighbours, method}};
  state.metric("plan_time", (now() - start) * 1e6, "us");

  std::set<std::string_view> used{name(plan.method())};
  for (const comm::Route& route : plan.routes()) {
    if (route.method != comm::HaloMethod::self) used.insert(name(route.method));
  }
  std::string chosen;
  for (const std::string_view each : used) chosen.append(chosen.empty() ? "" : "+").append(each);
  state.detail("chosen", chosen);
  return plan;
}

}  // namespace portolan::bench::halo
