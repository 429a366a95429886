#include <portolan/comm/collective/rings.hpp>

#include <cstring>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>

namespace portolan::comm::collective {

Rings::Rings(std::vector<RingControl*> controls, std::vector<std::byte*> slots,
             std::size_t capacity, int me)
    : controls_{std::move(controls)},
      slots_{std::move(slots)},
      me_{me},
      flags_{.capacity = RingControl::max_flags},
      bytes_{.capacity = capacity} {}

std::optional<Rings::Cursor> Rings::next_if_free(Cursor& cursor, Counter counter,
                                                 std::size_t least_lap) {
  Cursor next = cursor;
  next.claim(cursor.length(), least_lap);
  const bool in_use = next.reuses > cursor.end - cursor.length();
  if (in_use || !passed(cursor, counter, next.reuses)) return std::nullopt;
  return next;
}

void Rings::reclaim_next_flags() {
  if (const auto next = next_if_free(flags_, &RingControl::flags_passed, least_flag_lap)) {
    for (FlagLine& line : std::span{controls_[me_]->lines}.subspan(next->offset, next->length())) {
      line.stamp.store(0, std::memory_order_relaxed);
    }
  }
}

// It takes real stores: prefetching for writing measures no gain.
void Rings::reclaim_next_slots() {
  constexpr std::size_t most_bytes = 64 << 10;
  if (const auto next = next_if_free(bytes_, &RingControl::bytes_passed, least_byte_lap)) {
    std::memset(slots_[me_] + next->offset, 0, std::min(most_bytes, next->length()));
  }
}

std::uint64_t Rings::slowest_peer(Counter counter) const {
  std::uint64_t slowest = std::numeric_limits<std::uint64_t>::max();
  for (const RingControl* control : controls_) {
    if (control != controls_[me_]) slowest = std::min(slowest, (control->*counter).value());
  }
  return slowest;
}

void Rings::throw_mismatch() {
  throw std::invalid_argument{
      "the ranks disagree about this collective: its kind, size, element type, layout, reduction, "
      "root or options differ between them"};
}

}  // namespace portolan::comm::collective
