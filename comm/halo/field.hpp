#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>

#include <portolan/comm/halo/field_shape.hpp>
#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/arch/lease.hpp>

namespace portolan::comm {

/// The number type that elements of type `T` consist of, which Halo::accumulate adds member by
/// member. Specialise it for a struct whose members all have one such type.
template <class T>
struct ScalarOf : std::type_identity<T> {};
template <class T>
struct ScalarOf<Kokkos::complex<T>> : ScalarOf<T> {};
template <class T, std::size_t N>
struct ScalarOf<Kokkos::Array<T, N>> : ScalarOf<T> {};
template <class T, std::size_t N>
struct ScalarOf<std::array<T, N>> : ScalarOf<T> {};

namespace halo_impl {

template <class T>
constexpr WordOp copy_op() {
  constexpr std::array ops{WordOp::copy1, WordOp::copy2, WordOp::copy4, WordOp::copy8};
  return ops[std::min(std::countr_zero(alignof(T)), 3)];
}

template <class T, class Scalar = typename ScalarOf<T>::type>
constexpr WordOp add_op() {
  if constexpr (std::is_integral_v<Scalar> && !std::is_same_v<Scalar, bool> &&
                sizeof(Scalar) <= 8) {
    return std::array{WordOp::add_int8, WordOp::add_int16, WordOp::add_int32,
                      WordOp::add_int64}[std::countr_zero(sizeof(Scalar))];
  } else if constexpr (std::is_same_v<Scalar, float>) {
    return WordOp::add_float;
  } else {
    return std::is_same_v<Scalar, double> ? WordOp::add_double : WordOp::none;
  }
}

template <class T>
concept AnyView = Kokkos::is_view<T>::value;

}  // namespace halo_impl

/// Any writable View, with its type erased. It shares ownership of the View's memory.
///
/// The View's first dimensions are the grid's, ghosts included; any others are components.
class Field {
 public:
  template <halo_impl::AnyView View>
  Field(const View& view)
      : data_{reinterpret_cast<std::byte*>(view.data())}, lease_{portable::arch::lease_of(view)} {
    using T = typename View::value_type;
    using Layout = typename View::array_layout;
    static_assert(!std::is_const_v<T>, "an exchange writes to its fields");
    static_assert(std::is_trivially_copyable_v<T>, "elements travel as bytes");
    static_assert(std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                      std::is_same_v<Layout, Kokkos::LayoutRight> ||
                      std::is_same_v<Layout, Kokkos::LayoutStride>,
                  "a field's layout must be Left, Right or Stride");
    shape_.element_bytes = sizeof(T);
    shape_.axes = static_cast<std::uint8_t>(View::rank);
    shape_.copy = halo_impl::copy_op<T>();
    shape_.add = halo_impl::add_op<T>();
    shape_.on_device = portable::arch::on_device<typename View::memory_space>;
    for (std::size_t axis = 0; axis < shape_.axes; ++axis) {
      shape_.extents[axis] = static_cast<std::int64_t>(view.extent(axis));
      shape_.strides[axis] = static_cast<std::int64_t>(view.stride(axis) * sizeof(T));
    }
  }

  // For code that builds plans.
  Field(std::byte* data, const halo_impl::FieldShape& shape) : data_{data}, shape_{shape} {}
  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] const halo_impl::FieldShape& shape() const { return shape_; }
  [[nodiscard]] const portable::arch::Lease& lease() const { return lease_; }

 private:
  std::byte* data_;
  halo_impl::FieldShape shape_;
  portable::arch::Lease lease_;
};

}  // namespace portolan::comm
