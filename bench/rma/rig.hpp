#pragma once

#include <optional>

#include <portolan/bench/rma/traffic.hpp>
#include <portolan/comm/window/epoch.hpp>

namespace portolan::bench::rma {

enum class Sync { fence, pscw, lock };

/// A load's traffic with a window over its slots: one for each parameter point.
class Rig {
 public:
  /// Collective. Skips if there can be no such window.
  Rig(State& state, Sync sync, Load load);

  [[nodiscard]] const comm::Window& window() const { return window_.value(); }
  [[nodiscard]] Traffic& traffic() { return traffic_; }
  [[nodiscard]] const comm::Group& origins() const { return origins_; }
  [[nodiscard]] const comm::Group& targets() const { return targets_; }
  [[nodiscard]] bool is_origin() const { return !traffic_.outgoing().empty(); }
  [[nodiscard]] bool is_target() const { return !traffic_.incoming().empty(); }

  /// Collective.
  void free_window() { window_.reset(); }
  void renew_window();

  /// Starts some of this rank's operations, or all of them.
  void issue(const comm::Access& epoch, std::span<const Traffic::Outgoing> transfers) const;
  void issue(const comm::Access& epoch) const { issue(epoch, traffic_.outgoing()); }
  /// Starts one as a request.
  comm::AccessRequest request(const comm::PassiveAccess& epoch,
                              const Traffic::Outgoing& transfer) const;

  /// Collective. One round: `prepare`, `epochs`, `check`, whose result it returns. Under locks,
  /// barriers part the three, and each rank touches its own slots only under its own lock.
  std::size_t round(const std::function<void()>& prepare, const std::function<void()>& epochs,
                    const std::function<std::size_t()>& check) const;
  /// The same with the traffic's own preparation and check; `epochs` makes each transfer `times`.
  std::size_t round(const std::function<void()>& epochs, std::int64_t times = 1);

  /// Collective. Measures such rounds. The account gets the load's bytes.
  void measure_rounds(const payload::Account& account, const payload::CheckedRound& checked);
  /// The same for rounds of the traffic's own.
  void measure(const payload::Account& account, const Round& epochs);

 private:
  State* state_;
  Sync sync_;
  Traffic traffic_;
  MPI_Op op_;
  comm::Group origins_;
  comm::Group targets_;
  comm::WindowOptions options_;
  std::optional<comm::Window> window_;
};

/// Collective. With `memory=device`, skips unless a put through a device window arrives. A point
/// that moves nothing would otherwise time an MPI that takes the window for host memory.
void needs_working_memory(State& state);

/// Says in the result that ranks which make no call compute for `busy_seconds` and then wait.
void describe_passive_target(State& state, double busy_seconds);

}  // namespace portolan::bench::rma
