#pragma once

#include <portolan/bench/rma/load.hpp>

namespace portolan::bench::rma {

/// One operation, between a buffer of its own at `origin` and a slot of `target`'s window.
struct Transfer {
  int origin = 0;
  int target = 0;
  std::size_t buffer = 0;  ///< both are offsets in bytes
  std::size_t slot = 0;
};

/// One rank's memory for a load: it fills, poisons and checks it.
class Traffic {
 public:
  /// Collective. Skips if the point names more ranks, or needs more memory, than there is.
  Traffic(const State& state, const Load& load);

  [[nodiscard]] const Load& load() const { return load_; }
  /// In the order of issue, and by origin.
  [[nodiscard]] const std::vector<Transfer>& outgoing() const { return outgoing_; }
  [[nodiscard]] const std::vector<Transfer>& incoming() const { return incoming_; }
  [[nodiscard]] const comm::Layout& layout() const { return layout_; }
  [[nodiscard]] const payload::Region& buffers() const { return buffers_; }
  [[nodiscard]] const payload::Region& slots() const { return slots_; }

 protected:
  /// Begins a round, with new values.
  void prepare();
  /// The wrong values on this rank, once each transfer has been made `times` times.
  [[nodiscard]] std::size_t count_wrong(std::int64_t times) const;

  Load load_;
  payload::Combine combine_ = payload::Combine::replace;
  double bytes_moved_ = 0;   ///< by all ranks
  payload::Region buffers_;  ///< one for each outgoing transfer
  payload::Region fetched_;  ///< where a get-accumulate returns what it found; laid out alike
  payload::Region slots_;    ///< as many on each rank; a window may put its memory in their place

 private:
  template <class Visit>
  void for_each_part(std::int64_t times, Visit visit) const;

  Message message_;
  comm::Layout layout_;
  std::vector<Transfer> outgoing_;
  std::vector<Transfer> incoming_;
  std::uint64_t round_ = 0;
};

}  // namespace portolan::bench::rma
