// A three-row average on a ring of ranks, whose border exchange overlaps the inner rows.
#include <cmath>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

double average(double above, double middle, double below) {
  return 1.0 / 3 * (above + middle + below);
}

/// A ghost row, and the row of a neighbour that it stands for.
struct Border {
  int neighbour;
  std::size_t ghost;
  std::size_t source;
};

/// Two generations of r rows of 2r doubles. Rows 0 and r + 1 are ghosts.
/// Making them is collective, and skips if they do not fit.
struct Grids {
  State& state;
  bool computes = state.get<bool>("compute");
  std::size_t rows =
      static_cast<std::size_t>(std::ceil(std::sqrt(units(state, 2 * sizeof(double)))));
  std::size_t columns = 2 * rows;
  comm::Layout layout = comm::Layout::of<double>(columns);
  std::array<Border, 2> borders{{{(state.rank() + state.ranks() - 1) % state.ranks(), 0, rows},
                                 {(state.rank() + 1) % state.ranks(), rows + 1, 1}}};
  payload::Region memory = allocate();
  /// The first column of all ranks. A cell is its row's value there times its column's number, so
  /// that one column predicts them all.
  std::vector<double> ring = std::vector<double>(state.ranks() * rows);

  [[nodiscard]] payload::Region allocate() const {
    state.needs({.host = static_cast<double>(2 * offset(1, 0))});
    return {payload::Memory::host, 2 * offset(1, 0)};
  }
  [[nodiscard]] std::size_t offset(int generation, std::size_t i) const {
    return (generation % 2 * (rows + 2) + i) * layout.bytes();
  }
  [[nodiscard]] double* row(int generation, std::size_t i) const {
    return reinterpret_cast<double*>(memory.data() + offset(generation, i));
  }
  /// Calls `visit(cell, what the ring predicts)` for all but `margin` rows at each end.
  void for_each_cell(int generation, std::size_t margin, auto visit) const {
    for (std::size_t i = margin; rows > 0 && i < rows + 2 - margin; ++i) {
      const double first = ring[(state.rank() * rows + i + ring.size() - 1) % ring.size()];
      for (std::size_t c = 0; c < columns; ++c)
        visit(row(generation, i)[c], first * static_cast<double>(c + 1));
    }
  }

  /// Only the exchange may fill a ghost row that is checked.
  void prepare(std::uint64_t round) {
    fill(std::as_writable_bytes(std::span{ring}), payload::Element::float64, {.round = round});
    payload::poison(memory.view());
    const auto set = [](double& cell, double value) { cell = value; };
    for_each_cell(0, computes ? 0 : 1, set);
    if (!computes) for_each_cell(1, 1, set);
  }

  /// Makes rows `first` to `last` of `generation` from the one before.
  void compute(int generation, std::size_t first, std::size_t last) const {
    for (std::size_t i = first; computes && i <= last; ++i) {
      const double* above = row(generation - 1, i - 1);
      double* next = row(generation, i);
      for (std::size_t c = 0; c < columns; ++c)
        next[c] = average(above[c], above[columns + c], above[2 * columns + c]);
    }
  }

  [[nodiscard]] std::size_t count_wrong(int generation) {
    const std::size_t n = ring.size();
    for (int step = 0; computes && step < generation; ++step) {
      const std::vector<double> old = ring;
      for (std::size_t g = 0; g < n; ++g)
        ring[g] = average(old[(g + n - 1) % n], old[g], old[(g + 1) % n]);
    }
    std::size_t wrong = 0;
    for_each_cell(generation, 0, [&](double cell, double value) {
      wrong += std::abs(cell - value) <= 1e-10 * value ? 0 : 1;
    });
    return wrong;
  }

  /// `exchange(generation, inner)` starts the exchange, calls `inner()` and waits.
  void measure(const std::string& calls, auto exchange) {
    const int iterations = state.get<int>("iterations");
    const std::size_t last = std::max<std::size_t>(rows, 1);
    const auto steps = [&] {
      for (int generation = 1; generation <= iterations; ++generation) {
        compute(generation, 1, 1);
        compute(generation, last, last);
        exchange(generation, [&] { compute(generation, 2, last - 1); });
      }
    };
    const payload::Account account{
        .span = "one step: outer rows, " + calls,
        .bytes = 2.0 * state.ranks() * static_cast<double>(layout.bytes()),
        .delivers = !computes,
        .calls = iterations};
    state.takes_steps(1);
    std::uint64_t round = 0;
    payload::measure(state, account, [&](Stopwatch& watch, std::int64_t) {
      prepare(++round);
      time_once(watch, steps);
      return count_wrong(iterations);
    });
  }
};

void with_gets(State& state, const Load& load) {
  Grids grids{state};
  const auto window = open_window(state, window_options(state, grids.memory), &grids.memory);
  const auto overlap = [&](const comm::Access& epoch, int generation, auto inner) {
    for (const auto& [rank, ghost, source] : grids.borders) {
      epoch.get(grids.row(generation, ghost), grids.layout,
                {rank, grids.offset(generation, source)});
    }
    inner();
  };
  if (load.sync == fence) {
    return grids.measure("fence, gets, inner rows, fence", [&](int generation, auto inner) {
      overlap(comm::FenceEpoch{window}, generation, inner);
    });
  }
  const auto [above, below] = grids.borders;
  const comm::Group neighbours{state.comm(), std::array{above.neighbour, below.neighbour}};
  grids.measure("post, start, gets, inner rows, complete, wait", [&](int generation, auto inner) {
    const comm::ExposureEpoch exposure{window, neighbours};
    overlap(comm::AccessEpoch{window, neighbours}, generation, inner);
  });
}

void with_messages(State& state, const Load&) {
  Grids grids{state};
  const comm::Layout& layout = grids.layout;
  grids.measure(
      "MPI_Irecv and MPI_Isend, inner rows, MPI_Waitall", [&](int generation, auto inner) {
        std::array<MPI_Request, 4> requests{};
        for (int side = 0; side < 2; ++side) {
          const auto [rank, ghost, source] = grids.borders[side];
          PORTOLAN_MPI(MPI_Irecv, grids.row(generation, ghost), layout.count(), layout.type(), rank,
                       side, state.comm(), &requests[side]);
          PORTOLAN_MPI(MPI_Isend, grids.row(generation, source), layout.count(), layout.type(),
                       grids.borders[1 - side].neighbour, side, state.comm(), &requests[2 + side]);
        }
        inner();
        PORTOLAN_MPI(MPI_Waitall, 4, requests.data(), MPI_STATUSES_IGNORE);
      });
}

}  // namespace

void add_border(const Catalogue& all) {
  Axis bytes = payload::bytes_axis("1K,64K,4M");
  bytes.help = "of a rank's grid, rounded up to r rows of 2r doubles";
  const Axis compute = axes::flag("compute", "whether rows are averaged, or only exchanged");
  const Catalogue rings = all.with({bytes, axes::iterations.with("10"), compute});
  rings.add("onesided_borderexchange", "a stencil step with gets, post and start",
            {pscw, get, shift}, with_gets);
  rings.add("onesided_borderexchange_fence", "a stencil step with gets and fences",
            {fence, get, shift}, with_gets);
  rings.without({"window", "hints"})
      .add("twosided_borderexchange", "a stencil step with messages", {two_sided, put, shift},
           with_messages);
}

}  // namespace portolan::bench::rma
