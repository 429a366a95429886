#pragma once
// What both walks of a move table do to a word, and where they find it.

#include <cstdint>

#include <portolan/comm/halo/move.hpp>
#include <portolan/portable/arch/groups.hpp>

namespace portolan::comm::halo_impl {

template <class T>
struct Copy {
  using Word = T;
  KOKKOS_FORCEINLINE_FUNCTION static void apply(T& to, T from) { to = from; }
};

template <class T>
struct Add {
  using Word = T;
  KOKKOS_FORCEINLINE_FUNCTION static void apply(T& to, T from) { to = static_cast<T>(to + from); }
};

/// Calls walker.template walk<Op>() for the Op that `op` stands for.
PORTOLAN_CALLS_EITHER_SIDE
template <class Walker>
KOKKOS_FORCEINLINE_FUNCTION void dispatch(WordOp op, const Walker& walker) {
  switch (op) {
    case WordOp::none:
      return;
    case WordOp::copy1:
      return walker.template walk<Copy<std::uint8_t>>();
    case WordOp::copy2:
      return walker.template walk<Copy<std::uint16_t>>();
    case WordOp::copy4:
      return walker.template walk<Copy<std::uint32_t>>();
    case WordOp::copy8:
      return walker.template walk<Copy<std::uint64_t>>();
    case WordOp::add_int8:
      return walker.template walk<Add<std::uint8_t>>();
    case WordOp::add_int16:
      return walker.template walk<Add<std::uint16_t>>();
    case WordOp::add_int32:
      return walker.template walk<Add<std::uint32_t>>();
    case WordOp::add_int64:
      return walker.template walk<Add<std::uint64_t>>();
    case WordOp::add_float:
      return walker.template walk<Add<float>>();
    case WordOp::add_double:
      return walker.template walk<Add<double>>();
  }
}

/// The offset of run (i, j, k).
KOKKOS_FORCEINLINE_FUNCTION std::int64_t run_at(const Move::Side& side, std::uint32_t i,
                                                std::uint32_t j, std::uint32_t k) {
  return side.offset + i * side.step[0] + j * side.step[1] + k * side.step[2];
}

}  // namespace portolan::comm::halo_impl
