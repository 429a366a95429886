// kernels/cg

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include <portolan/bench/halo/plain_mpi.hpp>
#include <portolan/bench/harness/watchdog.hpp>
#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/bench/kernels/cg_vectors.hpp>
#include <portolan/bench/results/statistics.hpp>
#include <portolan/comm/collectives.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench::kernels {
namespace {

using portable::StencilField;
using portable::arch::fence_default_space;

/// How ranks talk: through the library, or through plain MPI.
struct Communication {
  std::function<void()> exchange;
  std::function<double(double)> sum;
};

double mpi_sum(MPI_Comm comm, double value) {
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm);
  return value;
}

halo::PlainMpi<double> plain_exchange(const halo::Domain& domain, const StencilField& field) {
  return {domain, comm::Neighbours::faces, {{{field.data()}}, 1}, /*device_pointers*/ false};
}

enum Part : std::uint8_t { halo_part, stencil_part, vector_part, allreduce_part, imbalance_part };
constexpr std::array part_names{"halo_time", "stencil_time", "vector_time", "allreduce_time",
                                "imbalance_time"};

struct Solve {
  int iterations = 0;
  std::array<double, part_names.size()> seconds{};  ///< in all iterations
  std::vector<double> sums;                         ///< the seconds in each sum over the ranks
};

/// Collective. No sum can end before the last rank joins it, so that rank's time is the sum's own.
/// What the others spend beyond it is waiting.
void separate_imbalance(MPI_Comm comm, Solve& done) {
  std::vector<double> sums = std::move(done.sums);
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE,
               MPI_MIN, comm);
  const double own = std::reduce(sums.begin(), sums.end());
  done.seconds[imbalance_part] = std::exchange(done.seconds[allreduce_part], own) - own;
}

/// Iterates from the state that `CgVectors::start` leaves, until r r has fallen from `rr` to
/// `goal`.
Solve solve(const CgVectors& v, const Communication& talk, double rr, double goal) {
  const auto& global = v.geometry.global;
  const std::int64_t most = 100 + 20 * std::max({global[0], global[1], global[2]});
  portable::Box<3> owned{{1, 1, 1}};
  for (std::size_t d = 0; d < 3; ++d)
    owned.end.at(d) = static_cast<std::int64_t>(v.p.extent(d)) - 1;
  Solve done;
  done.sums.reserve(2 * most);
  double last = now();
  const auto charge = [&](Part part) {
    if (portable::arch::on_gpu) fence_default_space();
    const double time = now();
    const double spent = time - std::exchange(last, time);
    done.seconds.at(part) += spent;
    if (part == allreduce_part) done.sums.push_back(spent);
  };
  const auto sum = [&](double mine) {
    charge(vector_part);
    const double total = talk.sum(mine);
    charge(allreduce_part);
    return total;
  };
  for (; rr > goal && done.iterations < most; ++done.iterations) {
    talk.exchange();
    charge(halo_part);
    portable::jacobi({}, v.p, v.jp, owned);
    charge(stencil_part);
    const double alpha = rr / sum(v.curvature());
    const double previous = std::exchange(rr, sum(v.advance(alpha)));
    v.turn(rr / previous);
    charge(vector_part);
    Watchdog::feed();
  }
  return done;
}

/// Collective. Microseconds an iteration: the mean over ranks of each one's median over solves.
void report_parts(State& state, const std::vector<Solve>& solves) {
  std::array<double, part_names.size()> times{};
  for (std::size_t part = 0; part < times.size(); ++part) {
    std::vector<double> each;
    each.reserve(solves.size());
    for (const Solve& one : solves) each.push_back(1e6 * one.seconds.at(part) / one.iterations);
    times.at(part) = mpi_sum(state.comm(), median(each)) / state.ranks();
    state.metric(part_names.at(part), times.at(part), "us");
  }
  state.metric("communication_time", times[halo_part] + times[allreduce_part], "us");
  state.metric("iterations", solves.back().iterations, "");
}

void measure_solves(State& state, const halo::Domain& domain, const CgVectors& v,
                    const Communication& talk) {
  const double bb = mpi_sum(state.comm(), v.start());
  const double tolerance = std::pow(10.0, -state.get<int>("digits"));
  std::vector<Solve> solves;
  state.measure_rounds([&](Stopwatch& watch) {
    std::ignore = v.start();
    watch.line_up();
    const double begun = now();
    solves.push_back(solve(v, talk, bb, tolerance * tolerance * bb));
    watch.add((now() - begun) / solves.back().iterations);
    separate_imbalance(state.comm(), solves.back());
  });
  report_parts(state, solves);

  // The solver's own residual would fall just as well if it solved the wrong system.
  plain_exchange(domain, v.x).exchange(/*sum*/ false);
  const double residual = std::sqrt(mpi_sum(state.comm(), v.true_residual()) / bb);
  state.detail("residual", std::isfinite(residual) ? residual : -1);
  state.verify(residual <= 2 * tolerance || state.rank() > 0 ? 0 : 1);
}

}  // namespace

void cg(State& state, halo::Sabotage sabotage) {
  const halo::Domain domain{
      state,
      {.periodic = false, .left = std::is_same_v<StencilField::array_layout, Kokkos::LayoutLeft>}};
  state.skip_if(std::ranges::count(domain.widths(), 1) != 3,
                "the stencil needs cells in three dimensions");
  state.needs({.device = 4 * 8.0 * static_cast<double>(domain.all().size())});
  const double cells = static_cast<double>(domain.grid().piece().size()) * state.ranks();
  state.moves_bytes(104 * cells);
  state.does(19 * cells, Operations::floating_point);
  state.reuses_bytes_within(32 * cells);
  state.detail("rank_grid", domain.rank_grid());

  const auto field = [&](const char* label) {
    return comm::make_field<StencilField>(label, domain.grid(), 1);
  };
  const CgVectors v{domain.geometry(), field("x"), field("r"), field("p"), field("jp")};
  if (state.get<std::string>("method") == "mpi") {
    auto plain = plain_exchange(domain, v.p);
    measure_solves(
        state, domain, v,
        {[&] { plain.exchange(/*sum*/ false); }, std::bind_front(mpi_sum, state.comm())});
    return;
  }
  comm::Halo<3> plan{domain.grid(), v.p, {.neighbours = comm::Neighbours::faces}};
  const comm::Communicator& world = domain.grid().communicator();
  const auto exchange = [&] {
    if (sabotage == halo::Sabotage::none) plan.exchange(v.p);
  };
  measure_solves(state, domain, v, {exchange, [&](double mine) {
                                      return comm::allreduce(world, mine, comm::Sum{});
                                    }});
}

}  // namespace portolan::bench::kernels
