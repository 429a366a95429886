#pragma once
// What travels in one round of a measurement.

#include <portolan/bench/payload/values.hpp>
#include <portolan/bench/rma/axes.hpp>
#include <portolan/bench/rma/pattern.hpp>
#include <portolan/comm/window/layout.hpp>

namespace portolan::bench::rma {

/// With `two_sided` there is no window, and a message counts as a put.
enum class Sync { fence, pscw, lock, two_sided };

/// With `nothing` no data travels, and the check is that none changed.
enum class Operation { nothing, put, get, accumulate, get_accumulate };

/// What one transfer carries.
struct Message {
  payload::Element element = payload::Element::byte;
  std::size_t slot_bytes = 0;  ///< of a buffer or slot, gaps included
  std::function<comm::Layout()> layout;
  payload::Gaps gaps;
  bool new_each_round = false;  ///< whether `layout` is called again for each
};

/// The whole `unit`s that the axis `bytes` needs.
inline std::size_t units(const State& state, std::size_t unit) {
  return (state.get<std::size_t>("bytes") + unit - 1) / unit;
}

/// `bytes` of `type`, of which the first `Most` elements travel.
template <std::size_t Most = SIZE_MAX>
Message elements(const State& state) {
  const auto element = axes::chosen<payload::Element>(state, axes::type);
  return visit(element, [&]<class T>(T) -> Message {
    const std::size_t count = units(state, sizeof(T));
    const auto layout = [=] { return comm::Layout::of<T>(std::min(count, Most)); };
    return {element, count * sizeof(T), layout, {Most, Most < count ? count : 0}};
  });
}

struct Load {
  Sync sync;
  Operation operation;
  Pattern pattern;
  std::function<Message(const State&)> message = elements<>;
};

}  // namespace portolan::bench::rma
