#include <portolan/portable/stencil.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/halo/library.hpp>
#include <portolan/bench/halo/tally.hpp>
#include <portolan/bench/harness/clock.hpp>
#include <portolan/bench/harness/sizing.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench::halo {
namespace {

using portable::Stencil;
using portable::StencilField;
using portable::arch::fence_default_space;

// Gives cells the values that they have in the whole grid, as on one rank. Ghosts get theirs only
// if `with_ghosts`, and else one that spoils any cell that reads it.
void initialise(const Domain& domain, const StencilField& u, bool with_ghosts) {
  const Domain::Geometry geometry = domain.geometry();
  double* const cells = u.data();
  visit(
      "initialise", domain.all(), 1, KOKKOS_LAMBDA(int, const Triple& at, std::int64_t index) {
        bool ghost = false;
        for (int d = 0; d < 3; ++d) ghost = ghost || at[d] == 0 || at[d] > geometry.owned[d];
        const std::uint64_t bits =
            static_cast<std::uint64_t>(geometry.global_index(at) + 1) * 0x9E3779B97F4A7C15ULL;
        cells[index] = ghost && !with_ghosts
                           ? 1e30
                           : static_cast<double>((bits ^ (bits << 23U)) >> 11U) * 0x1p-53;
      });
}

// The cells of `next` that differ in any bit from the formula in stencil.hpp applied to `u`.
std::size_t count_wrong(const Domain& domain, Stencil stencil, const StencilField& u,
                        const StencilField& next) {
  const Domain::Geometry geometry = domain.geometry();
  const Tally wrong;
  const double* const from = u.data();
  const double* const to = next.data();
  visit(
      "check", {{{1, 1, 1}}, geometry.owned}, 1,
      KOKKOS_LAMBDA(int, const Triple& at, std::int64_t) {
        const std::int64_t row = geometry.padded(2);
        const std::int64_t plane = row * geometry.padded(1);
        const double* const c = from + geometry.offset(at);
        const auto three = [](const double* p) { return p[-1] + p[0] + p[1]; };
        const auto nine = [&](const double* p) {
          return three(p - row) + three(p) + three(p + row);
        };
        const double expected =
            stencil == Stencil::seven_point
                ? (three(c) + c[-row] + c[row] + c[-plane] + c[plane]) * (1.0 / 7)
                : (nine(c - plane) + nine(c) + nine(c + plane)) * (1.0 / 27);
        wrong.add_unless(to[c - from] == expected);
      });
  return wrong.total();
}

// Host seconds in each phase of the steps so far.
struct Phases {
  std::vector<double> pack;
  std::vector<double> wait;
  std::vector<double> compute;
};

class Solver {
 public:
  Solver(State& state, const Domain& domain, const portable::StencilOptions& options,
         const StencilField& u)
      : plan_{make_plan(state, domain, {u},
                        options.stencil == Stencil::seven_point ? comm::Neighbours::faces
                                                                : comm::Neighbours::all)},
        options_{options},
        overlap_{state.get<bool>("overlap")},
        after_wait_{overlap_ ? plan_.boundary() : std::vector{plan_.owned()}} {}

  [[nodiscard]] comm::Box<3> owned() const { return plan_.owned(); }

  void step(const StencilField& u, const StencilField& next, Phases& phases) {
    const double begun = now();
    comm::PendingHalo pending = plan_.start(u);
    const double packed = now();
    if (overlap_) portable::jacobi({}, u, next, plan_.interior(), options_);
    const double waiting = now();
    pending.wait();
    if (!overlap_) fence_default_space();
    const double arrived = now();
    for (const comm::Box<3>& box : after_wait_) portable::jacobi({}, u, next, box, options_);
    fence_default_space();
    phases.compute.push_back(waiting - packed + now() - arrived);
    phases.pack.push_back(packed - begun);
    phases.wait.push_back(arrived - waiting);
  }

 private:
  comm::Halo<3> plan_;
  portable::StencilOptions options_;
  bool overlap_;
  std::vector<comm::Box<3>> after_wait_;
};

double slowest_median(const State& state, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return std::ranges::max(comm::all_gather(state.comm(), seconds[seconds.size() / 2]));
}

void solve(State& state, const Domain& domain, Allocator& allocator, Sabotage sabotage) {
  state.skip_if(std::ranges::count(domain.widths(), 1) != 3,
                "the stencil needs cells in three dimensions");
  const Stencil kind =
      state.get<std::string>("points") == "7" ? Stencil::seven_point : Stencil::twenty_seven_point;
  state.needs({.device = 16.0 * static_cast<double>(domain.all().size())});
  const double bytes = 16.0 * static_cast<double>(domain.grid().piece().size()) * state.ranks();
  state.moves_bytes(bytes);
  state.detail("rank_grid", domain.rank_grid());

  auto u = allocator.make<StencilField>(domain);
  auto next = allocator.make<StencilField>(domain);
  // Streaming stores win once the node's fields outgrow its caches.
  const bool stream =
      !portable::arch::on_gpu && bytes / state.ranks() * state.crew().node_ranks >
                                     static_cast<double>(cache_bytes(state.machine()));
  state.detail("stores", stream ? "streaming" : "cached");
  Solver solver{
      state, domain, {kind, stream ? portable::Stores::streaming : portable::Stores::cached}, u};
  initialise(domain, u, true);

  Phases phases;
  fence_default_space();
  state.measure_rounds([&](Stopwatch& watch) {
    watch.line_up();
    watch.start();
    solver.step(u, next, phases);
    watch.stop();
    std::swap(u, next);
  });
  const double compute = slowest_median(state, phases.compute);
  state.metric("compute_time", compute * 1e6, "us");
  state.metric("pack_time", slowest_median(state, phases.pack) * 1e6, "us");
  state.metric("wait_time", slowest_median(state, phases.wait) * 1e6, "us");
  state.metric("compute_bandwidth", bytes / compute * 1e-9, "GB/s");

  // One more step, from known values, must give the bits that one rank gets with no exchange.
  initialise(domain, u, false);
  if (sabotage == Sabotage::none) {
    solver.step(u, next, phases);
  } else {
    portable::jacobi({}, u, next, solver.owned(), {.stencil = kind});
  }
  initialise(domain, u, true);
  state.verify(count_wrong(domain, kind, u, next));
}

}  // namespace

void stencil(State& state, Sabotage sabotage) {
  on_domain(state, {.left = std::is_same_v<StencilField::array_layout, Kokkos::LayoutLeft>},
            [&](const Domain& domain, Allocator& allocator) {
              solve(state, domain, allocator, sabotage);
            });
}

}  // namespace portolan::bench::halo
