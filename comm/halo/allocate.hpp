#pragma once
// Fields with the right extents for a grid and a halo width.

#include <concepts>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include <portolan/comm/grid.hpp>
#include <portolan/comm/halo/field.hpp>
#include <portolan/comm/halo/field_memory.hpp>
#include <portolan/comm/halo/options.hpp>

namespace portolan::comm {
namespace halo_impl {

/// Calls `make` with the extents of a field: the caller's piece with its ghosts, then `components`.
template <class View, std::size_t N, class Make, std::integral... Int>
auto with_extents(const Grid<N>& grid, const Width<N>& width, Make make, Int... components) {
  static_assert(View::rank_dynamic == N + sizeof...(Int),
                "give one extent for each run-time dimension of the View after the grid's");
  if ((std::cmp_less(components, 0) || ...) || std::ranges::min(width.cells) < 0) {
    throw std::invalid_argument{"a field's width and component counts must not be negative"};
  }
  std::array<std::size_t, N> extents{};
  for (std::size_t d = 0; d < N; ++d)
    extents[d] = grid.piece().extent(d) + 2 * std::int64_t{width.cells[d]};
  return std::apply(
      [&](auto... cells) { return make(cells..., static_cast<std::size_t>(components)...); },
      extents);
}

}  // namespace halo_impl

/// A plain, zeroed View of the caller's piece and `width` layers of ghosts. Not collective.
///
///     auto u = make_field<Kokkos::View<double***>>("u", grid, 1);
///     auto f = make_field<Kokkos::View<float****>>("f", grid, {2, 2, 0}, 19);
template <class View, std::size_t N, std::integral... Int>
View make_field(const std::string& label, const Grid<N>& grid,
                const std::type_identity_t<Width<N>>& width, Int... components) {
  return halo_impl::with_extents<View>(
      grid, width, [&](auto... extents) { return View{label, extents...}; }, components...);
}

/// Like make_field, but in memory that the other ranks of the node can read, so that an exchange
/// may copy ghosts once instead of twice. Where sharing is refused it is ordinary memory.
///
/// Construction and destruction are collective. Its Views do not own the memory: the SharedField
/// must outlive them and any exchange of them.
template <class View>
class SharedField {
 public:
  template <std::size_t N, std::integral... Int>
  SharedField(const Grid<N>& grid, const std::type_identity_t<Width<N>>& width, Int... components) {
    using T = typename View::value_type;
    constexpr bool device = portable::arch::on_device<typename View::memory_space>;
    static_assert(!device || std::is_same_v<typename View::memory_space, portable::Memory>,
                  "a SharedField is in host memory or in the default device memory");
    const auto make = [&](auto... extents) {
      memory_ = std::make_unique<halo_impl::FieldMemory>(
          grid.communicator(), device ? transport::Place::device : transport::Place::host,
          View::required_allocation_size(extents...));
      return View{reinterpret_cast<T*>(memory_->data()), extents...};
    };
    view_ = halo_impl::with_extents<View>(grid, width, make, components...);
  }

  [[nodiscard]] const View& view() const { return view_; }
  /// Why the memory is not shared; empty if it is.
  [[nodiscard]] const std::string& refusal() const { return memory_->segment().refusal(); }

 private:
  std::unique_ptr<halo_impl::FieldMemory> memory_;
  View view_;
};

}  // namespace portolan::comm
