#include <functional>
#include <string>

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/halo/contents.hpp>
#include <portolan/bench/halo/library.hpp>
#include <portolan/bench/halo/plain_mpi.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench::halo {
namespace {

// Each round writes new values, as a time step would, and is checked.
template <class T>
void measure(State& state, const Domain& domain, Contents contents, const FieldSet<T>& fields,
             const std::function<void()>& run) {
  const std::vector<Cells> shell = domain.shell();
  const Tally wrong;
  state.measure_rounds([&](Stopwatch& watch) {
    ++contents.round;
    for (const Cells& slab : shell) write(contents, fields, slab);
    portable::arch::fence_default_space();
    watch.line_up();
    watch.start();
    run();
    portable::arch::fence_default_space();
    watch.stop();
    // A rank that checks early would take a shared GPU or core from one that is still timed.
    PORTOLAN_MPI(MPI_Barrier, state.comm());
    for (const Cells& slab : shell) check(contents, fields, slab, wrong);
  });
  state.verify(wrong.total());
}

template <class T>
void exchange_of(State& state, const Domain& domain, Allocator& allocator, Sabotage sabotage) {
  const bool left = state.get<std::string>("layout") == "left";
  const auto which = state.get<std::string>("neighbours") == "all" ? comm::Neighbours::all
                                                                   : comm::Neighbours::faces;
  const bool sum = state.get<std::string>("direction") == "sum";
  FieldSet<T> fields{.count = state.get<int>("fields")};

  double sent = 0;
  for (const Neighbour& neighbour : neighbours_of(domain, which))
    sent += static_cast<double>(neighbour.rim.size()) * fields.count * sizeof(T);
  state.needs(
      {.device = static_cast<double>(domain.all().size()) * fields.count * sizeof(T) + 4 * sent,
       .host = 2 * sent});
  state.moves_bytes(sent);
  state.detail("rank_grid", domain.rank_grid());

  std::vector<comm::Field> views;
  for (int f = 0; f < fields.count; ++f) {
    views.push_back(
        left ? comm::Field{allocator.make<Kokkos::View<T***, Kokkos::LayoutLeft>>(domain)}
             : comm::Field{allocator.make<Kokkos::View<T***, Kokkos::LayoutRight>>(domain)});
    fields.data[f] = reinterpret_cast<T*>(views.back().data());
  }

  constexpr std::int64_t mask = (std::int64_t{1} << (std::is_same_v<T, double> ? 47 : 18)) - 1;
  const auto time = [&](const auto& run) {
    const Contents contents{domain.geometry(), which == comm::Neighbours::faces, sum, mask};
    measure(
        state, domain, contents, fields,
        sabotage == Sabotage::none ? std::function<void()>{run} : [] {});
  };
  const auto method = state.get<std::string>("method");
  if (method.starts_with("mpi")) {
    const bool device_pointers = method == "mpi_device";
    if (device_pointers && !domain.grid().communicator().mpi_takes_device_pointers()) {
      throw comm::MethodUnavailable{"this MPI does not take device pointers"};
    }
    PlainMpi<T> baseline{domain, which, fields, device_pointers};
    time([&] { baseline.exchange(sum); });
  } else {
    comm::Halo<3> plan = make_plan(state, domain, views, which);
    time([&] { sum ? plan.accumulate(views) : plan.exchange(views); });
  }
}

}  // namespace

void exchange(State& state, Sabotage sabotage) {
  const auto type = state.get<std::string>("type");
  const auto run = type == "double"  ? exchange_of<double>
                   : type == "float" ? exchange_of<float>
                                     : exchange_of<Vector3>;
  on_domain(
      state,
      {.width = state.get<int>("width"),
       .periodic = state.get<bool>("periodic"),
       .left = state.get<std::string>("layout") == "left"},
      [&](const Domain& domain, Allocator& allocator) { run(state, domain, allocator, sabotage); });
}

}  // namespace portolan::bench::halo
