// The two-sided counterparts, on the same patterns and with the same checks. Messages match in the
// pattern's order.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

/// Starts a rig's receives and then its sends. `requests` has room for them all.
void start(const Rig& rig, MPI_Comm comm, MPI_Request* requests) {
  const comm::Layout& layout = rig.layout();
  for (const Transfer& t : rig.incoming()) {
    PORTOLAN_MPI(MPI_Irecv, rig.slots().data() + t.slot, layout.count(), layout.type(), t.origin, 0,
                 comm, requests++);
  }
  for (const Transfer& t : rig.outgoing()) {
    PORTOLAN_MPI(MPI_Isend, rig.buffers().data() + t.buffer, layout.count(), layout.type(),
                 t.target, 0, comm, requests++);
  }
}

void wait(std::vector<MPI_Request>& requests) {
  PORTOLAN_MPI(MPI_Waitall, static_cast<int>(requests.size()), requests.data(),
               MPI_STATUSES_IGNORE);
}

void synchronous_send(State& state, const Load& load) {
  Rig rig{state, load};
  const comm::Layout& layout = rig.layout();
  rig.measure_calls({.span = "MPI_Ssend and MPI_Recv"}, [&] {
    rig.is_origin() ? PORTOLAN_MPI(MPI_Ssend, rig.buffers().data(), layout.count(), layout.type(),
                                   1, 0, state.comm())
                    : PORTOLAN_MPI(MPI_Recv, rig.slots().data(), layout.count(), layout.type(), 0,
                                   0, state.comm(), MPI_STATUS_IGNORE);
  });
}

void send_call(State& state, const Load& load) {
  Rig rig{state, load};
  std::vector<MPI_Request> requests(1);
  rig.measure({.span = "MPI_Isend", .clock = Clock::origin, .delivers = false}, [&](auto& watch) {
    time_once(watch, [&] { start(rig, state.comm(), requests.data()); }, rig.is_origin());
    wait(requests);
  });
}

void exchange(State& state, const Load& load) {
  Rig rig{state, load};
  std::vector<MPI_Request> requests(rig.incoming().size() + rig.outgoing().size());
  rig.measure_calls({.span = "MPI_Irecv and MPI_Isend to MPI_Waitall"}, [&] {
    start(rig, state.comm(), requests.data());
    wait(requests);
  });
}

void alltoalls(State& state, const Load& load) {
  Rig rig{state, load};
  const comm::Layout& layout = rig.layout();
  const auto ranks = static_cast<std::size_t>(state.ranks());
  rig.measure_calls({.span = "MPI_Alltoall for each repetition"}, [&] {
    for (std::size_t first = 0; first < rig.outgoing().size(); first += ranks) {
      const std::size_t offset = rig.outgoing()[first].buffer;
      PORTOLAN_MPI(MPI_Alltoall, rig.buffers().data() + offset, layout.count(), layout.type(),
                   rig.slots().data() + offset, layout.count(), layout.type(), state.comm());
    }
  });
}

}  // namespace

void add_two_sided(const Catalogue& all) {
  all.add("Send", "a synchronous send", {two_sided, put, pair}, synchronous_send);
  all.add("Isend_callduration", "the call of a nonblocking send alone", {two_sided, put, pair},
          send_call);
  all.add("Exchange", "each rank sends to its next ranks", {two_sided, put, next_ranks}, exchange,
          {axes::next_messages});
  all.add("multi_Alltoall", "MPI_Alltoall of onesided_alltoall's bytes",
          {two_sided, put, all_to_all}, alltoalls, {axes::repetitions});
}

}  // namespace portolan::bench::rma
