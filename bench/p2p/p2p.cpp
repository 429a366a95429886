// Two-sided latency and bandwidth, as the OSU micro-benchmarks define them.
#include <portolan/bench/p2p/p2p.hpp>

#include <portolan/bench/p2p/link.hpp>
#include <portolan/bench/p2p/matrix.hpp>
#include <portolan/bench/payload/account.hpp>

namespace portolan::bench {
namespace p2p {
namespace {

/// Streams `pass` between rank r and rank r + ranks/2. The last of an odd number rests.
template <class Pass>
void measure_pairs(State& state, Link& link, Role lower_role, payload::Account account, Pass pass) {
  const int pairs = state.ranks() / 2;
  const int rank = state.rank();
  const bool lower = rank < pairs;
  const Role role = lower || lower_role == Role::both ? lower_role : Role::receive;
  account.streams = true;
  std::uint64_t round = 0;
  payload::measure(state, account, [&](Stopwatch& watch, std::int64_t passes) -> std::size_t {
    if (rank == 2 * pairs) {
      watch.line_up();
      return 0;
    }
    link.prepare(lower ? rank + pairs : rank - pairs, role, ++round);
    payload::time_stream(watch, passes, pass);
    return link.count_wrong();
  });
}

void latency(State& state) {
  const LinkShape shape{payload::memory_of(state), state.get<std::size_t>("bytes")};
  Link link{state, shape};
  state.takes_steps(1);
  measure_pairs(state, link, Role::both,
                {.span = "half a round trip of MPI_Send and MPI_Recv",
                 .bytes = static_cast<double>(shape.bytes),
                 .calls = 2,
                 .memory = shape.memory},
                [&] { link.ping_pong(); });
}

void bursts(State& state, Role lower_role) {
  const auto messages = state.get<std::size_t>("messages");
  const LinkShape shape{payload::memory_of(state), state.get<std::size_t>("bytes"), messages,
                        state.get<std::string>("buffers") == "single" ? 1 : messages};
  Link link{state, shape};
  const bool both = lower_role == Role::both;
  const int senders = both ? 2 : state.ranks() / 2;
  const double all_messages = static_cast<double>(messages) * senders;
  measure_pairs(state, link, lower_role,
                {.span = both ? "a burst of MPI_Irecv and MPI_Isend, to MPI_Waitall"
                              : "a burst of MPI_Isend, to the receiver's acknowledgement",
                 .bytes = all_messages * static_cast<double>(shape.bytes),
                 .memory = shape.memory},
                [&] { link.burst(); });
  state.metric("message_rate", 1e-6 * all_messages / state.seconds(), "M/s");
}

/// On the host, and on the device where there is one.
std::vector<Sweep> in_both_memories(const std::string& bytes, const std::string& device_bytes) {
  return {{.axes = {"memory=host", "bytes=" + bytes}},
          {.axes = {"memory=device", "bytes=" + device_bytes},
           .only_if = [](const Machine& machine) { return machine.gpu.has_value(); }}};
}

}  // namespace
}  // namespace p2p

void add_p2p(Registry& registry) {
  using p2p::in_both_memories;
  using p2p::Role;
  Axis memory = payload::memory_axis().with("host, and device with a GPU");
  memory.sized = [](const Machine& machine) { return machine.gpu ? "host,device" : "host"; };
  const auto burst_axes = [&](std::string bytes, std::string quick) -> std::vector<Axis> {
    return {memory,
            payload::bytes_axis(std::move(bytes), std::move(quick)),
            payload::messages_axis("64", "in one burst"),
            {.name = "buffers",
             .kind = Axis::Kind::choice,
             .help = "one for all messages of a burst, as OSU's default is, or one for each",
             .values = "single",
             .choices = {"single", "multiple"}}};
  };
  const auto one_way = [](State& state) { p2p::bursts(state, Role::send); };
  const auto add = [&](Benchmark benchmark) {
    benchmark.scope = Scope::job;
    benchmark.min_ranks = 2;
    registry.add(std::move(benchmark));
  };
  add({.name = "p2p/latency",
       .summary = "half a ping-pong between two ranks",
       .axes = {memory, payload::bytes_axis("0:4M", "8")},
       .run = p2p::latency,
       .max_ranks = 2,
       .survey = in_both_memories("8,64,512,4K,32K,256K,2M", "8,32K,2M")});
  add({.name = "p2p/bandwidth",
       .summary = "bursts of messages from one rank to another",
       .axes = burst_axes("1:4M", "64K"),
       .run = one_way,
       .max_ranks = 2,
       .survey = in_both_memories("8,64,512,4K,32K,256K,1M", "1M")});
  add({.name = "p2p/bidirectional",
       .summary = "bursts of messages between two ranks, both ways at once",
       .axes = burst_axes("1:4M", "64K"),
       .run = [](State& state) { p2p::bursts(state, Role::both); },
       .max_ranks = 2,
       .survey = {{.axes = {"memory=host", "bytes=8,4K,256K"}}}});
  add({.name = "p2p/message_rate",
       .summary = "bursts from each rank in the lower half to one in the upper",
       .axes = burst_axes("1:64K", "8"),
       .run = one_way,
       .survey = {{.axes = {"memory=host", "bytes=8,4K"}}}});
  registry.add(p2p::matrix_benchmark());
}

}  // namespace portolan::bench
