#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include <portolan/comm/communicator.hpp>
#include <portolan/comm/grid/decomposition.hpp>
#include <portolan/comm/halo/field.hpp>
#include <portolan/comm/halo/layout.hpp>
#include <portolan/comm/halo/options.hpp>

namespace portolan::comm::halo_impl {

class Exchanger;

enum class Direction { fill, sum };

/// Halo without its template parameter: checks what the caller passes, and runs one exchange at a
/// time. halo.hpp gives the contracts.
class Plan {
 public:
  Plan(const Communicator& world, const Decomposition& grid, std::span<const Field> fields,
       const HaloOptions<3>& options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  void start(std::span<const Field> fields, Direction direction);
  /// Keeps the memory of `fields` until finish().
  void hold(std::span<const Field> fields);
  void finish();

  [[nodiscard]] const Pattern& pattern() const { return layout_.pattern; }
  [[nodiscard]] std::vector<Box3> boundary() const;
  [[nodiscard]] HaloMethod method() const;
  [[nodiscard]] const std::vector<Route>& routes() const;
  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }

 private:
  Layout layout_;
  std::unique_ptr<Exchanger> exchanger_;
  std::vector<Trial> trials_;
  std::vector<portable::arch::Lease> leases_;
  bool in_flight_ = false;
};

}  // namespace portolan::comm::halo_impl
