#pragma once

#include <portolan/bench/rma/traffic.hpp>
#include <portolan/comm/window/epoch.hpp>

namespace portolan::bench::rma {

using payload::Clock;
using payload::time_once;

/// A load's traffic with a window over its slots: one for each parameter point.
class Rig : public Traffic {
 public:
  /// Collective. Skips if there can be no such window.
  Rig(State& state, const Load& load);

  [[nodiscard]] const comm::Window& window() const { return window_.value(); }
  [[nodiscard]] const comm::WindowOptions& options() const { return options_; }
  [[nodiscard]] const comm::Group& origins() const { return origins_; }
  [[nodiscard]] const comm::Group& targets() const { return targets_; }
  [[nodiscard]] bool is_origin() const { return !outgoing().empty(); }
  [[nodiscard]] bool is_target() const { return !incoming().empty(); }

  /// Collective.
  void free_window() { window_.reset(); }
  void renew_window();

  /// An outgoing transfer, checked before the clock runs.
  struct Ready {
    std::byte* buffer;
    comm::Route route;
  };
  /// Valid in a round of the traffic's own.
  [[nodiscard]] std::span<const Ready> ready() const { return ready_; }

  /// Calls `use(start)`, where `start(epoch, ready)` starts the load's operation, if it has one.
  /// A loop in `use` thus does not choose the operation anew each time.
  void with_operation(auto use) const {
    using enum Operation;
    if (load_.operation == put) return use([](auto& e, auto& r) { e.put(r.buffer, r.route); });
    if (load_.operation == get) return use([](auto& e, auto& r) { e.get(r.buffer, r.route); });
    if (load_.operation == accumulate)
      return use([&](auto& e, auto& r) { e.accumulate(r.buffer, r.route, op_); });
    if (load_.operation == get_accumulate)
      use([&](auto& e, auto& r) { e.get_accumulate(r.buffer, fetched(r), r.route, op_); });
  }
  /// Starts some of this rank's operations, or all of them.
  void issue(const comm::Access& epoch, std::span<const Ready> some) const {
    with_operation([&](auto start) {
      for (const Ready& one : some) start(epoch, one);
    });
  }
  void issue(const comm::Access& epoch) const { issue(epoch, ready_); }
  /// Starts one as a request. The load has an operation.
  comm::AccessRequest request(const comm::PassiveAccess& epoch, const Transfer& t) const;

  /// Collective. One round: `prepare`, `epochs`, `check`, whose result it returns. Under locks,
  /// barriers part the three, and each rank touches its own slots only under its own lock.
  std::size_t round(const std::function<void()>& prepare, const std::function<void()>& epochs,
                    const std::function<std::size_t()>& check) const;
  /// The same with the traffic's own preparation and check; `epochs` makes each transfer `times`.
  std::size_t round(const std::function<void()>& epochs, std::int64_t times = 1);

  /// Collective. Measures such rounds. The account gets the load's bytes and memory.
  void measure_rounds(payload::Account account, const payload::CheckedRound& checked);
  /// The same for rounds of the traffic's own.
  void measure(const payload::Account& account, const Round& epochs);
  /// The same where all ranks time all of `calls()`.
  void measure_calls(const payload::Account& account, auto calls) {
    measure(account, [&](Stopwatch& watch) { time_once(watch, calls); });
  }

 private:
  [[nodiscard]] std::byte* fetched(const Ready& one) const {
    return fetched_.data() + (one.buffer - buffers_.data());
  }

  State& state_;
  bool passive_ = load_.sync == Sync::lock;
  MPI_Op op_;
  comm::Group origins_;
  comm::Group targets_;
  comm::WindowOptions options_;
  std::optional<comm::Window> window_;
  std::vector<Ready> ready_;
};

}  // namespace portolan::bench::rma
