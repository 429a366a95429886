#pragma once

#include <functional>

#include <portolan/bench/payload/account.hpp>
#include <portolan/bench/payload/values.hpp>
#include <portolan/bench/rma/pattern.hpp>
#include <portolan/comm/window/layout.hpp>
#include <portolan/comm/window/window.hpp>

namespace portolan::bench::rma {

/// With `none` nothing travels, and the check is that nothing changed.
enum class Operation { none, put, get, accumulate, get_accumulate };

/// What one transfer carries.
struct Message {
  payload::Element element = payload::Element::byte;
  std::size_t slot_bytes = 0;  ///< of a buffer or slot, gaps included
  std::function<comm::Layout()> layout;
  payload::Gaps gaps;
  bool new_each_round = false;  ///< whether `layout` is called again for each
};

/// Everything that travels in one round.
struct Load {
  Operation operation = Operation::put;
  Pattern pattern;
  Message message;
  payload::Combine combine = payload::Combine::replace;
};

/// One rank's buffers for a load: it fills, poisons and checks them. A two-sided message is a put.
class Traffic {
 public:
  struct Outgoing {
    std::byte* buffer;
    comm::Target target;
  };
  struct Incoming {
    int origin;
    std::size_t slot;
    std::size_t buffer;  ///< its number among the origin's
  };

  /// Collective. Skips if the load names more ranks, or needs more memory, than there is.
  Traffic(State& state, Load load);

  /// Both in the pattern's order.
  [[nodiscard]] const std::vector<Outgoing>& outgoing() const { return outgoing_; }
  [[nodiscard]] const std::vector<Incoming>& incoming() const { return incoming_; }
  [[nodiscard]] const Load& load() const { return load_; }
  [[nodiscard]] const comm::Layout& layout() const { return layout_; }
  /// Where a get-accumulate returns what it found.
  [[nodiscard]] std::byte* fetched(const Outgoing& transfer) const {
    return fetched_.data() + (transfer.buffer - buffers_.data());
  }
  /// What this rank's buffers were filled with.
  [[nodiscard]] std::span<const std::byte> sent() const { return buffers_.view(); }
  /// The slots, as many on each rank. A window may put its own memory in their place.
  [[nodiscard]] payload::Region& slots() { return slots_; }
  [[nodiscard]] std::byte* slot(const Incoming& transfer) const {
    return slots_.data() + transfer.slot * load_.message.slot_bytes;
  }
  /// `account` with this load's bytes and memory.
  [[nodiscard]] payload::Account completed(payload::Account account) const;

  /// Begins a round.
  void prepare();
  /// The wrong values on this rank, once each transfer has been made `times` times.
  [[nodiscard]] std::size_t count_wrong(std::int64_t times = 1) const;

 private:
  [[nodiscard]] std::span<std::byte> part(const payload::Region& region, std::size_t index) const;
  [[nodiscard]] payload::Seed slot_seed(int rank, std::size_t slot) const;
  [[nodiscard]] bool slots_start_filled() const { return load_.operation > Operation::put; }

  Load load_;
  int rank_;
  payload::Memory memory_;
  std::size_t buffer_count_;
  comm::Layout layout_;
  payload::Region buffers_;
  payload::Region fetched_;
  payload::Region slots_;
  std::vector<Outgoing> outgoing_;
  std::vector<Incoming> incoming_;
  std::vector<std::size_t> target_slots_;        ///< for each of `outgoing_`
  std::vector<std::vector<Incoming>> arrivals_;  ///< for each slot
  std::uint64_t round_ = 0;
};

/// Collective. Times `round`, after an untimed one if `warm`, which moves the buffers to the caches
/// where a repeated transfer finds them.
void run_round(MPI_Comm comm, bool warm, const Round& round, Stopwatch& watch);

/// Collective. Skips, saying how many are needed, if there are fewer ranks.
void needs_ranks(const State& state, int needed);

}  // namespace portolan::bench::rma
