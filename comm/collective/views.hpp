#pragma once
// The Views that collectives take, and the step that erases their types. All after it is compiled
// once, in the library.

#include <type_traits>

#include <portolan/comm/collective/call.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::comm {

template <class V>
concept CollectiveInput =
    Kokkos::is_view<V>::value && std::is_trivially_copyable_v<typename V::non_const_value_type>;

/// A View that can take the elements of `In`.
template <class V, class In>
concept CollectiveOutput =
    CollectiveInput<V> && std::is_same_v<typename V::value_type, typename In::non_const_value_type>;

template <class V>
concept ReductionInput =
    CollectiveInput<V> && portable::Reducible<typename V::non_const_value_type>;

namespace collective {

template <class View>
Array array_of(const View& view) {
  Array array;
  array.data = static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(view.data())));
  array.dimensions = static_cast<int>(View::traits::rank);
  if constexpr (View::traits::rank > 0) {
    for (int d = 0; d < array.dimensions; ++d) {
      array.extents[d] = view.extent(d);
      array.strides[d] = view.stride(d);
    }
  }
  return array;
}

template <class In, class Out>
Call call_of(Collective collective, const In& in, const Out& out, Root root = Root{0},
             Reduction reduction = Reduction::sum) {
  constexpr bool device = portable::arch::on_device<typename Out::memory_space>;
  static_assert(portable::arch::on_device<typename In::memory_space> == device,
                "the input and the output must both be on the host or both on the device");
  using T = typename Out::value_type;
  portable::Arithmetic arithmetic{.reduction = reduction};
  if constexpr (portable::Reducible<T>) arithmetic.number = portable::number_of<T>;
  return {collective, root.rank, sizeof(T), arithmetic, device, array_of(in), array_of(out)};
}

}  // namespace collective
}  // namespace portolan::comm
