// The two-sided counterparts, on the same patterns and with the same checks.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

/// Sends and receives a load's messages. They match in the pattern's order.
class Messages {
 public:
  Messages(State& state, Pattern pattern)
      : state_{&state}, traffic_{state, Given{state}.puts(std::move(pattern))} {
    payload::skip_if_empty_on_device(state);
    requests_.reserve(traffic_.incoming().size() + traffic_.outgoing().size());
  }

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  void start_receives() {
    const comm::Layout& layout = traffic_.layout();
    for (const auto& from : traffic_.incoming()) {
      PORTOLAN_MPI(MPI_Irecv, traffic_.slot(from), layout.count(), layout.type(), from.origin, 0,
                   state_->comm(), &requests_.emplace_back());
    }
  }
  void start_sends() {
    const comm::Layout& layout = traffic_.layout();
    for (const auto& [buffer, to] : traffic_.outgoing()) {
      PORTOLAN_MPI(MPI_Isend, buffer, layout.count(), layout.type(), to.rank, 0, state_->comm(),
                   &requests_.emplace_back());
    }
  }
  void wait() {
    PORTOLAN_MPI(MPI_Waitall, static_cast<int>(requests_.size()), requests_.data(),
                 MPI_STATUSES_IGNORE);
    requests_.clear();
  }

  /// Times `work`; whatever it leaves in flight ends afterwards.
  void measure(const payload::Account& account, const std::function<void()>& work) {
    const bool timed = account.clock == payload::Clock::slowest || !traffic_.outgoing().empty();
    state_->takes_steps(1);
    const bool warm = state_->get<bool>("warm");
    const Round round = [&](Stopwatch& watch) {
      watch.line_up();
      if (timed) watch.start();
      work();
      if (timed) watch.stop();
      if (!requests_.empty()) wait();
    };
    payload::measure(*state_, traffic_.completed(account), [&](Stopwatch& watch, std::int64_t) {
      traffic_.prepare();
      run_round(state_->comm(), warm, round, watch);
      return traffic_.count_wrong();
    });
  }

 private:
  State* state_;
  Traffic traffic_;
  std::vector<MPI_Request> requests_;
};

void synchronous_send(State& state) {
  Messages messages{state, pair()};
  const Traffic& traffic = messages.traffic();
  const comm::Layout& layout = traffic.layout();
  messages.measure({.span = "MPI_Ssend and MPI_Recv"}, [&] {
    for (const auto& [buffer, to] : traffic.outgoing()) {
      PORTOLAN_MPI(MPI_Ssend, buffer, layout.count(), layout.type(), to.rank, 0, state.comm());
    }
    for (const auto& from : traffic.incoming()) {
      PORTOLAN_MPI(MPI_Recv, traffic.slot(from), layout.count(), layout.type(), from.origin, 0,
                   state.comm(), MPI_STATUS_IGNORE);
    }
  });
}

void send_call(State& state) {
  Messages messages{state, pair()};
  messages.measure({.span = "MPI_Isend", .clock = payload::Clock::origin, .delivers = false}, [&] {
    messages.start_receives();
    messages.start_sends();
  });
}

void exchange(State& state) {
  Messages messages{state, next_ranks(state.ranks(), state.get<int>("messages"))};
  messages.measure({.span = "MPI_Irecv and MPI_Isend to MPI_Waitall"}, [&] {
    messages.start_receives();
    messages.start_sends();
    messages.wait();
  });
}

void alltoalls(State& state) {
  const auto ranks = static_cast<std::size_t>(state.ranks());
  Messages messages{state, repeat(all_to_all(state.ranks()), state.get<int>("repetitions"))};
  const Traffic& traffic = messages.traffic();
  const comm::Layout& layout = traffic.layout();
  messages.measure({.span = "MPI_Alltoall for each repetition"}, [&] {
    for (std::size_t first = 0; first < traffic.outgoing().size(); first += ranks) {
      PORTOLAN_MPI(MPI_Alltoall, traffic.outgoing()[first].buffer, layout.count(), layout.type(),
                   traffic.slot(traffic.incoming()[first]), layout.count(), layout.type(),
                   state.comm());
    }
  });
}

}  // namespace

void add_two_sided(const Catalogue& all) {
  const Catalogue plain = all.without({"window", "hints"});
  plain.function({"Send", "a synchronous send"}, synchronous_send);
  plain.function({"Isend_callduration", "the call of a nonblocking send alone"}, send_call);
  plain.function(
      {"Exchange", "each rank sends to its next ranks", Ranks::any, {axes::next_messages()}},
      exchange);
  plain.function({"multi_Alltoall",
                  "MPI_Alltoall of onesided_alltoall's bytes",
                  Ranks::any,
                  {axes::repetitions()}},
                 alltoalls);
}

}  // namespace portolan::bench::rma
