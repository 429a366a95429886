// A three-row average on a ring of ranks, whose border exchange overlaps the inner rows.
#include <array>
#include <cmath>

#include <portolan/bench/rma/catalogue.hpp>
#include <portolan/bench/rma/windows.hpp>

namespace portolan::bench::rma {
namespace {

/// Two generations of r rows of 2r doubles, each with a ghost row above and one below.
class Grids {
 public:
  /// Collective. Skips if they do not fit.
  explicit Grids(const State& state)
      : rank_{state.rank()},
        ranks_{state.ranks()},
        rows_{
            static_cast<std::size_t>(std::ceil(std::sqrt(Given{state}.units(2 * sizeof(double)))))},
        computes_{state.get<bool>("compute")},
        memory_{payload::Memory::host, affordable_bytes(state)} {}

  [[nodiscard]] payload::Region& memory() { return memory_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return 2 * rows_; }
  /// Rows 0 and r + 1 are the ghosts.
  [[nodiscard]] std::size_t offset(int generation, std::size_t index) const {
    return (generation % 2 * (rows_ + 2) + index) * columns() * sizeof(double);
  }
  [[nodiscard]] double* row(int generation, std::size_t index) const {
    return reinterpret_cast<double*>(memory_.data() + offset(generation, index));
  }

  /// A cell is its row's value times its column's number, so one column predicts them all.
  void prepare() {
    ring_.resize(ranks_ * rows_);
    payload::fill(std::as_writable_bytes(std::span{ring_}), payload::Element::float64,
                  {.round = ++round_});
    payload::poison(memory_.view());
    // Only the exchange may fill a ghost row that is checked.
    for (int generation = 0; generation < (computes_ ? 1 : 2); ++generation) {
      for (std::size_t i = computes_ ? 0 : 1; i < rows_ + (computes_ ? 2 : 1); ++i) {
        for (std::size_t c = 0; c < columns(); ++c) row(generation, i)[c] = cell(i, c);
      }
    }
  }

  /// Makes rows `first` to `last` of `generation` from the one before.
  void average(int generation, std::size_t first, std::size_t last) const {
    for (std::size_t i = first; computes_ && i <= last; ++i) {
      const double* above = row(generation - 1, i - 1);
      const double* middle = row(generation - 1, i);
      const double* below = row(generation - 1, i + 1);
      double* next = row(generation, i);
      for (std::size_t c = 0; c < columns(); ++c)
        next[c] = third * (above[c] + middle[c] + below[c]);
    }
  }

  [[nodiscard]] std::size_t count_wrong(int generation) {
    const std::size_t n = ring_.size();
    for (int step = 0; computes_ && step < generation; ++step) {
      const std::vector<double> old = ring_;
      for (std::size_t g = 0; g < n; ++g)
        ring_[g] = third * (old[(g + n - 1) % n] + old[g] + old[(g + 1) % n]);
    }
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < rows_ + 2; ++i) {
      for (std::size_t c = 0; c < columns(); ++c) {
        wrong += std::abs(row(generation, i)[c] - cell(i, c)) <= 1e-10 * cell(i, c) ? 0 : 1;
      }
    }
    return wrong;
  }

 private:
  static constexpr double third = 1.0 / 3;

  [[nodiscard]] std::size_t affordable_bytes(const State& state) const {
    const auto rows = static_cast<double>(rows_);
    state.needs({.host = 2 * (rows + 2) * 2 * rows * sizeof(double)});
    return 2 * offset(1, 0);
  }
  [[nodiscard]] double cell(std::size_t index, std::size_t column) const {
    return ring_[(rank_ * rows_ + index + ring_.size() - 1) % ring_.size()] *
           static_cast<double>(column + 1);
  }

  int rank_;
  int ranks_;
  std::size_t rows_;
  bool computes_;
  payload::Region memory_;
  std::vector<double> ring_;  ///< the first column of all ranks
  std::uint64_t round_ = 0;
};

/// A ghost row, and the row of a neighbour that it stands for.
struct Border {
  int neighbour;
  std::size_t ghost;
  std::size_t source;
};

std::array<Border, 2> borders(const State& state, std::size_t rows) {
  const int rank = state.rank();
  const int ranks = state.ranks();
  return {{{(rank + ranks - 1) % ranks, 0, rows}, {(rank + 1) % ranks, rows + 1, 1}}};
}

/// `exchange(generation, inner)` starts the exchange, calls `inner()` and waits.
template <class Exchange>
void measure_steps(State& state, Grids& grids, const std::string& calls, Exchange exchange) {
  const int iterations = state.get<int>("iterations");
  const std::size_t last = std::max<std::size_t>(grids.rows(), 1);
  state.takes_steps(1);
  payload::measure(state,
                   {.span = "one step: outer rows, " + calls,
                    .bytes = 2.0 * state.ranks() * static_cast<double>(grids.offset(0, 1)),
                    .delivers = !state.get<bool>("compute"),
                    .calls = iterations},
                   [&](Stopwatch& watch, std::int64_t) {
                     grids.prepare();
                     watch.line_up();
                     watch.start();
                     for (int generation = 1; generation <= iterations; ++generation) {
                       grids.average(generation, 1, 1);
                       grids.average(generation, last, last);
                       exchange(generation, [&] { grids.average(generation, 2, last - 1); });
                     }
                     watch.stop();
                     return grids.count_wrong(iterations);
                   });
}

void with_gets(State& state, Sync sync) {
  Grids grids{state};
  const comm::Window window =
      open_window_over(state, window_options(state, grids.memory()), grids.memory());
  const auto sides = borders(state, grids.rows());
  const comm::Group neighbours{state.comm(), std::array{sides[0].neighbour, sides[1].neighbour}};
  const auto layout = comm::Layout::of<double>(grids.columns());
  const auto overlap = [&](const comm::Access& epoch, int generation, const auto& inner) {
    for (const auto& [neighbour, ghost, source] : sides) {
      epoch.get(grids.row(generation, ghost), layout,
                {neighbour, grids.offset(generation, source)});
    }
    inner();
  };
  if (sync == Sync::fence) {
    measure_steps(state, grids, "fence, gets, inner rows, fence",
                  [&](int generation, const auto& inner) {
                    overlap(comm::FenceEpoch{window}, generation, inner);
                  });
  } else {
    measure_steps(state, grids, "post, start, gets, inner rows, complete, wait",
                  [&](int generation, const auto& inner) {
                    const comm::ExposureEpoch exposure{window, neighbours};
                    overlap(comm::AccessEpoch{window, neighbours}, generation, inner);
                  });
  }
}

void with_messages(State& state) {
  Grids grids{state};
  const auto sides = borders(state, grids.rows());
  const auto layout = comm::Layout::of<double>(grids.columns());
  measure_steps(state, grids, "MPI_Irecv and MPI_Isend, inner rows, MPI_Waitall",
                [&](int generation, const auto& inner) {
                  std::array<MPI_Request, 4> requests{};
                  for (int side = 0; side < 2; ++side) {
                    PORTOLAN_MPI(MPI_Irecv, grids.row(generation, sides[side].ghost),
                                 layout.count(), layout.type(), sides[side].neighbour, side,
                                 state.comm(), &requests[side]);
                    PORTOLAN_MPI(MPI_Isend, grids.row(generation, sides[side].source),
                                 layout.count(), layout.type(), sides[1 - side].neighbour, side,
                                 state.comm(), &requests[2 + side]);
                  }
                  inner();
                  PORTOLAN_MPI(MPI_Waitall, 4, requests.data(), MPI_STATUSES_IGNORE);
                });
}

}  // namespace

void add_border(const Catalogue& all) {
  Axis bytes = payload::bytes_axis("1K,64K,4M");
  bytes.help = "of a rank's grid, rounded up to r rows of 2r doubles";
  const Catalogue rings =
      all.without({"memory", "warm", "type"})
          .with(bytes)
          .with(axes::iterations("10"))
          .with(axes::flag("compute", "whether rows are averaged, or only exchanged"));
  rings.function(
      {"onesided_borderexchange", "a stencil step with gets, post and start", Ranks::any},
      [](State& state) { with_gets(state, Sync::pscw); });
  rings.function(
      {"onesided_borderexchange_fence", "a stencil step with gets and fences", Ranks::any},
      [](State& state) { with_gets(state, Sync::fence); });
  rings.without({"window", "hints"})
      .function({"twosided_borderexchange", "a stencil step with messages", Ranks::any},
                with_messages);
}

}  // namespace portolan::bench::rma
