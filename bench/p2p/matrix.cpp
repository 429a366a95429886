#include <portolan/bench/p2p/matrix.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <portolan/bench/harness/watchdog.hpp>
#include <portolan/bench/p2p/link.hpp>
#include <portolan/bench/payload/account.hpp>
#include <portolan/bench/results/statistics.hpp>

namespace portolan::bench::p2p {
namespace {

constexpr int most_ranks = 1024;  // two million figures in the result
constexpr std::size_t ping_bytes = 8;
constexpr int round_trips = 32;
constexpr std::size_t burst_messages = 4;

/// This rank's peer in each turn, or its own number where it rests. Every two ranks meet once.
std::vector<int> peers_in_turn(int rank, int ranks, bool concurrent) {
  std::vector<int> peers;
  for (int turn = 0; turn < ranks; ++turn) {
    const int peer = (turn - rank + ranks) % ranks;
    for (int lower = 0; lower < (concurrent ? 1 : ranks); ++lower) {
      if (concurrent) {
        peers.push_back(peer);
      } else if (lower < (turn - lower + ranks) % ranks) {
        peers.push_back(lower == std::min(rank, peer) ? peer : rank);
      }
    }
  }
  return peers;
}

/// The seconds of one `pass`, after one that opens the connection and warms the caches.
template <class Pass>
double seconds_of(int passes, Pass pass) {
  pass();
  const double began = now();
  for (int i = 0; i < passes; ++i) pass();
  return (now() - began) / passes;
}

/// One figure for each sweep and each peer of this rank.
using Row = std::vector<std::vector<double>>;

enum class Worst { highest, lowest };

/// Collective. Adds the matrix of the rows' medians, its median link and its worst.
void report(State& state, const std::string& name, const std::string& unit, const Row& row,
            Worst worst) {
  const int ranks = state.ranks();
  std::vector<double> mine;
  for (const auto& figures : row) {
    // The first sweep is a warm-up.
    mine.push_back(figures.empty() ? 0 : median({figures.begin() + 1, figures.end()}));
  }
  std::vector<double> all(state.rank() == 0 ? mine.size() * mine.size() : 0);
  PORTOLAN_MPI(MPI_Gather, mine.data(), ranks, MPI_DOUBLE, all.data(), ranks, MPI_DOUBLE, 0,
               state.comm());
  if (state.rank() != 0) return;

  std::vector<double> links;
  int at = 1;
  for (int i = 0; i < ranks * ranks; ++i) {
    if (i / ranks == i % ranks) continue;
    links.push_back(all[i]);
    if (worst == Worst::highest ? all[i] > all[at] : all[i] < all[at]) at = i;
  }
  state.metric(name, median(links), unit);
  state.metric("worst_" + name, all[at], unit);
  state.detail("worst_" + name + "_link", fmt::format("{}-{}", at / ranks, at % ranks));
  state.series(name, {std::move(all), unit});
}

void matrix(State& state) {
  const int rank = state.rank();
  const auto memory = payload::memory_of(state);
  const auto bytes = state.get<std::size_t>("bytes");
  Link ping{state, {.memory = memory, .bytes = ping_bytes}};
  Link stream{state, {.memory = memory, .bytes = bytes, .messages = burst_messages}};
  const auto peers = peers_in_turn(rank, state.ranks(), state.get<bool>("concurrent"));
  Row latency(state.ranks());
  Row bandwidth(state.ranks());
  std::uint64_t round = 0;

  // Each phase of a turn starts at a barrier, so that no pair's bursts slow another's ping-pongs.
  const auto in_each_turn = [&](const auto& phase) {
    for (const int peer : peers) {
      PORTOLAN_MPI(MPI_Barrier, state.comm());
      Watchdog::feed();
      ++round;
      if (peer != rank) phase(peer);
    }
  };
  const auto sweep = [&](Stopwatch& watch, std::int64_t) {
    std::size_t wrong = 0;
    watch.line_up();
    watch.start();
    in_each_turn([&](int peer) {
      ping.prepare(peer, Role::both, round);
      latency[peer].push_back(1e9 / 2 * seconds_of(round_trips, [&] { ping.ping_pong(); }));
      wrong += ping.count_wrong();
    });
    for (const bool upward : {true, false}) {
      in_each_turn([&](int peer) {
        const bool sends = (rank < peer) == upward;
        stream.prepare(peer, sends ? Role::send : Role::receive, round);
        const double seconds = seconds_of(1, [&] { stream.burst(); });
        if (sends)
          bandwidth[peer].push_back(1e-9 * burst_messages * static_cast<double>(bytes) / seconds);
        wrong += stream.count_wrong();
      });
    }
    watch.stop();
    return wrong;
  };
  const double links = 1.0 * state.ranks() * (state.ranks() - 1);
  const std::size_t link_bytes = (round_trips + 1) * ping_bytes + 2 * burst_messages * bytes;
  payload::measure(state,
                   {.span = "one sweep over all links, with its checks",
                    .bytes = links * static_cast<double>(link_bytes),
                    .delivers = false,
                    .memory = memory},
                   sweep);
  report(state, "latency", "ns", latency, Worst::highest);
  report(state, "bandwidth", "GB/s", bandwidth, Worst::lowest);
}

}  // namespace

Benchmark matrix_benchmark() {
  return {.name = "p2p/matrix",
          .summary = "latency and bandwidth between every two ranks, and the worst link",
          .axes = {payload::bytes_axis("256K"),
                   payload::memory_axis(),
                   {.name = "concurrent",
                    .kind = Axis::Kind::flag,
                    .help = "whether disjoint pairs run at once; alone takes ranks/2 times as long",
                    .values = "true"}},
          .run = matrix,
          .scope = Scope::job,
          .min_ranks = 2,
          .max_ranks = most_ranks,
          .survey = {Sweep{}}};
}

}  // namespace portolan::bench::p2p
