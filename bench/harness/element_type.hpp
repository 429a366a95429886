#pragma once
// The `type` axis of the node benchmarks.

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <portolan/bench/harness/axis.hpp>
#include <portolan/bench/harness/state.hpp>

namespace portolan::bench {

inline Axis float_type_axis() {
  return {.name = "type",
          .kind = Axis::Kind::choice,
          .help = "the element type",
          .choices = {"double", "float"}};
}

inline Axis any_type_axis() {
  Axis axis = float_type_axis();
  axis.choices.insert(axis.choices.end(), {"int32", "int64"});
  return axis;
}

/// Calls `use(T{})` for the type that a value of `float_type_axis` names.
template <class Use>
auto with_float_type(std::string_view name, const Use& use) {
  return name == "float" ? use(float{}) : use(double{});
}

/// The same for `any_type_axis`. Its integers are unsigned, so that they wrap and never overflow.
template <class Use>
auto with_any_type(std::string_view name, const Use& use) {
  if (name == "int32") return use(std::uint32_t{});
  return name == "int64" ? use(std::uint64_t{}) : with_float_type(name, use);
}

template <class T>
inline constexpr Operations operations_on =
    std::is_floating_point_v<T> ? Operations::floating_point : Operations::integer;

}  // namespace portolan::bench
