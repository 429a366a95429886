#pragma once
// The flag protocol between the ranks of a node.
//
// Each rank owns a ring of flags and a ring of slots, which only it writes. Every round takes the
// same stretch of every rank's rings, so all know where to look without being told. A writer fills
// a slot and raises its flag to the round's stamp. Nobody acknowledges that: a rank only counts up
// how far it has got, and a writer looks at those counts when it is about to lap the last ones
// seen.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include <portolan/comm/transport/flag.hpp>

namespace portolan::comm::collective {

/// A flag, and beside it room for a tiny slice, which then arrives in the same cache miss.
/// It takes two cache lines, because CPUs fetch lines in pairs.
struct alignas(128) FlagLine {
  std::atomic<std::uint64_t> stamp;
  std::array<std::byte, 120> payload;
  /// So much of the payload is in the stamp's own line. More arrives later than it would in a slot.
  static constexpr std::size_t beside_stamp = 64 - sizeof stamp;

  template <class T>
  void put(const T& note) {
    static_assert(sizeof note <= sizeof payload && std::is_trivially_copyable_v<T>);
    std::memcpy(payload.data(), static_cast<const void*>(&note), sizeof note);
  }
  template <class T>
  [[nodiscard]] T get() const {
    T note;
    std::memcpy(static_cast<void*>(&note), payload.data(), sizeof note);
    return note;
  }
};

/// The part of a rank's rings that hosts must reach. Zeroed memory is one that is ready for use.
struct RingControl {
  static constexpr std::size_t max_flags = 1024;
  transport::Flag flags_passed;
  transport::Flag bytes_passed;
  std::array<FlagLine, max_flags> lines;
};

class Rings {
 public:
  /// `controls` and `slots` are by rank in the node; the latter have `capacity` bytes each.
  Rings(std::vector<RingControl*> controls, std::vector<std::byte*> slots, std::size_t capacity,
        int me);

  [[nodiscard]] std::size_t capacity() const { return bytes_.capacity; }
  [[nodiscard]] std::size_t ranks() const { return controls_.size(); }
  [[nodiscard]] int me() const { return me_; }

  /// Moves on to the next round. `signature` sums up the arguments that all ranks must share.
  void open_round(std::size_t flags, std::size_t bytes, std::uint16_t signature) {
    flags_.claim(flags, least_flag_lap);
    bytes_.claim(bytes, least_byte_lap);
    stamp_ = (++round_ << signature_bits) | signature;
  }

  /// Whether all peers are done with what the caller's stretch held before.
  bool may_write() {
    return passed(flags_, &RingControl::flags_passed, flags_.reuses) &&
           passed(bytes_, &RingControl::bytes_passed, bytes_.reuses);
  }

  /// These take what a next round like this one would use back from the caches of its last
  /// readers, so that writing it will not wait for them. The slots must be in host memory.
  void reclaim_next_flags();
  void reclaim_next_slots();

  /// Tells the peers that the caller will read nothing more of this round.
  void close_round() {
    controls_[me_]->flags_passed.raise_to(flags_.end);
    controls_[me_]->bytes_passed.raise_to(bytes_.end);
  }

  /// Whether all peers have closed the current round.
  bool all_closed() { return passed(flags_, &RingControl::flags_passed, flags_.end); }

  [[nodiscard]] std::byte* slots(int peer) const { return slots_[peer] + bytes_.offset; }
  [[nodiscard]] FlagLine& line(int peer, int flag) const {
    return controls_[peer]->lines[flags_.offset + flag];
  }

  void raise(int flag) const { line(me_, flag).stamp.store(stamp_, std::memory_order_release); }

  /// Throws std::invalid_argument if the peer raised the flag with another signature.
  [[nodiscard]] bool raised(int peer, int flag) const {
    const std::uint64_t stamp = line(peer, flag).stamp.load(std::memory_order_acquire);
    if (stamp == stamp_) return true;
    if (stamp >> signature_bits == stamp_ >> signature_bits) throw_mismatch();
    return false;
  }

 private:
  static constexpr int signature_bits = 16;
  static constexpr std::size_t least_flag_lap = 64;
  static constexpr std::size_t least_byte_lap = 64 << 10;
  static constexpr std::size_t rounds_in_lap = 8;

  /// Positions count up for ever. A stretch never wraps, and short ones go back to the start
  /// early, which keeps them on few pages.
  struct Cursor {
    std::size_t capacity = 0;
    std::uint64_t lap = 0;  // the position of offset 0
    std::uint64_t end = 0;
    std::size_t offset = 0;
    std::uint64_t reuses = 0;  // peers must have passed this before the stretch is written
    std::uint64_t seen = 0;    // all peers have passed this

    [[nodiscard]] std::size_t length() const { return end - lap - offset; }

    void claim(std::size_t size, std::size_t least_lap) {
      const std::uint64_t before = end;
      if (end - lap + size > std::min(capacity, std::max(least_lap, rounds_in_lap * size)) &&
          size > 0) {
        end = lap += capacity;
      }
      offset = end - lap;
      end += size;
      reuses = end > capacity && size > 0 ? std::min(end - capacity, before) : 0;
    }
  };
  using Counter = transport::Flag RingControl::*;

  bool passed(Cursor& cursor, Counter counter, std::uint64_t position) {
    if (cursor.seen < position) cursor.seen = slowest_peer(counter);
    return cursor.seen >= position;
  }
  std::optional<Cursor> next_if_free(Cursor& cursor, Counter counter, std::size_t least_lap);
  [[nodiscard]] std::uint64_t slowest_peer(Counter counter) const;
  [[noreturn]] static void throw_mismatch();

  std::vector<RingControl*> controls_;
  std::vector<std::byte*> slots_;
  int me_;
  Cursor flags_;
  Cursor bytes_;
  std::uint64_t round_ = 0;
  std::uint64_t stamp_ = 0;
};

}  // namespace portolan::comm::collective
