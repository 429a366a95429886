#pragma once
// Ghost exchange on plain Views. docs/halo.md is the manual.

#include <array>
#include <exception>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <portolan/comm/grid.hpp>
#include <portolan/comm/halo/allocate.hpp>
#include <portolan/comm/halo/field.hpp>
#include <portolan/comm/halo/options.hpp>
#include <portolan/comm/halo/plan.hpp>
#include <portolan/portable/for_each_cell.hpp>

namespace portolan::comm {

using portable::for_each_cell;

/// An exchange in flight. It keeps its plan and its fields' memory alive.
///
/// Until wait() returns, the caller must not write cells outside Halo::interior(), nor read the
/// cells that the exchange writes.
class [[nodiscard]] PendingHalo {
 public:
  PendingHalo(PendingHalo&&) noexcept = default;
  PendingHalo& operator=(PendingHalo&&) = delete;
  /// Waits, unless an exception is unwinding: then the plan can run no further exchange.
  ~PendingHalo() noexcept(false) {
    if (std::uncaught_exceptions() == exceptions_) wait();
  }

  /// Collective. Afterwards the result is there for host code if the fields are in host memory, and
  /// else for all work queued on the communicator's space. A second call does nothing.
  void wait() {
    if (const auto plan = std::exchange(plan_, nullptr)) plan->finish();
  }

 private:
  template <std::size_t>
  friend class Halo;

  PendingHalo(std::shared_ptr<halo_impl::Plan> plan, std::span<const Field> fields,
              halo_impl::Direction direction)
      : plan_{std::move(plan)} {
    plan_->start(fields, direction);
    plan_->hold(fields);
  }

  std::shared_ptr<halo_impl::Plan> plan_;
  int exceptions_ = std::uncaught_exceptions();
};

/// A plan for exchanging the ghosts of fields of one shape.
///
/// Every rank makes the same calls in the same order, destruction included. An exchange takes the
/// fields of the plan or any others with their types, extents and strides, one by one or as a span.
/// It follows the work already queued on the communicator's space, allocates nothing, and fences
/// that space only. Ghosts beyond a physical boundary are never touched.
template <std::size_t N>
class Halo {
 public:
  /// Collective. Choosing a method may run a few exchanges on `fields`; their contents are
  /// restored.
  ///
  /// Throws, in the same words on every rank: std::invalid_argument if ranks disagree, a field's
  /// extents do not fit, or a width is beyond a neighbour's extent; MethodUnavailable if a method
  /// that was asked for cannot run.
  Halo(const Grid<N>& grid, const std::vector<Field>& fields, const HaloOptions<N>& options = {})
      : plan_{std::make_shared<halo_impl::Plan>(
            grid.communicator(), grid.decomposition(), fields,
            HaloOptions<3>{detail::resized<3>(options.width.cells), options.neighbours,
                           options.method})} {}
  template <halo_impl::AnyView View>
  Halo(const Grid<N>& grid, const View& field, const HaloOptions<N>& options = {})
      : Halo{grid, std::vector<Field>{field}, options} {}
  Halo(Halo&&) noexcept = default;
  Halo& operator=(Halo&&) noexcept = default;

  /// Fills each ghost with its owner's value.
  template <class... Fields>
  void exchange(const Fields&... fields) {
    run(list(fields...), halo_impl::Direction::fill);
  }
  template <class... Fields>
  PendingHalo start(const Fields&... fields) {
    return {plan_, list(fields...), halo_impl::Direction::fill};
  }

  /// The reverse: adds each ghost to its owner, and leaves the ghost as it is. The order of the
  /// additions is fixed, so every method and every run gives the same bits.
  template <class... Fields>
  void accumulate(const Fields&... fields) {
    run(list(fields...), halo_impl::Direction::sum);
  }
  template <class... Fields>
  PendingHalo start_accumulate(const Fields&... fields) {
    return {plan_, list(fields...), halo_impl::Direction::sum};
  }

  /// The caller's own cells, in View indices.
  [[nodiscard]] Box<N> owned() const { return detail::resized<N>(plan_->pattern().owned()); }
  /// The owned cells that are not sent, and are more than the width away from every exchanged
  /// ghost.
  [[nodiscard]] Box<N> interior() const { return detail::resized<N>(plan_->pattern().interior()); }
  /// The other owned cells, in up to 2N disjoint boxes. Call it once, outside the time loop.
  [[nodiscard]] std::vector<Box<N>> boundary() const {
    std::vector<Box<N>> boxes;
    for (const Box<3>& box : plan_->boundary()) boxes.push_back(detail::resized<N>(box));
    return boxes;
  }

  /// The method in use within nodes, or between them if no neighbours share one. Never `automatic`.
  [[nodiscard]] HaloMethod method() const { return plan_->method(); }
  /// The method for each of the caller's peers.
  [[nodiscard]] const std::vector<Route>& routes() const { return plan_->routes(); }
  /// The methods that the plan considered, with their times or the reasons against them.
  [[nodiscard]] const std::vector<Trial>& trials() const { return plan_->trials(); }

 private:
  template <halo_impl::AnyView... Views>
  static std::array<Field, sizeof...(Views)> list(const Views&... views) {
    return {views...};
  }
  static std::span<const Field> list(std::span<const Field> fields) { return fields; }

  void run(std::span<const Field> fields, halo_impl::Direction direction) {
    plan_->start(fields, direction);
    plan_->finish();
  }

  std::shared_ptr<halo_impl::Plan> plan_;
};

}  // namespace portolan::comm
