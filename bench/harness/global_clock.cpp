#include <portolan/bench/harness/global_clock.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace portolan::bench {
namespace {

constexpr int most_ping_pongs = 100;
constexpr int patience = 20;  ///< ping-pongs in a row that may fail to narrow the bounds
/// On a slow link, or a machine with other work, more of them would cost more than they gain.
constexpr double most_seconds_asking = 0.005;
/// Until drift is known a fix lasts this long; quartz that is off by 50 ppm then errs by 100 ns.
constexpr double shortest_lifetime = 0.002;
/// Drift itself changes, with temperature and with NTP's corrections.
constexpr double longest_lifetime = 1;

enum class Question : char { time, done };

/// What a parent tells its child after the ping-pongs.
struct Summary {
  std::chrono::steady_clock::time_point origin;
  double offset;
  double error;
};

template <class T>
void send(MPI_Comm comm, int to, const T& value) {
  PORTOLAN_MPI(MPI_Send, &value, sizeof(T), MPI_BYTE, to, 0, comm);
}

template <class T>
T receive(MPI_Comm comm, int from) {
  T value{};
  PORTOLAN_MPI(MPI_Recv, &value, sizeof(T), MPI_BYTE, from, 0, comm, MPI_STATUS_IGNORE);
  return value;
}

}  // namespace

GlobalClock::GlobalClock(MPI_Comm comm, Source source)
    : comm_{comm::OwnedComm::duplicate(comm)}, source_{source} {
  synchronise();
}

GlobalClock& GlobalClock::of(MPI_Comm comm) {
  static const int key = [] {
    const auto forget = [](MPI_Comm, int, void* clock, void*) {
      delete static_cast<GlobalClock*>(clock);
      return MPI_SUCCESS;
    };
    int made = MPI_KEYVAL_INVALID;
    PORTOLAN_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, forget, &made, nullptr);
    return made;
  }();
  void* kept = nullptr;
  int found = 0;
  PORTOLAN_MPI(MPI_Comm_get_attr, comm, key, static_cast<void*>(&kept), &found);
  if (found != 0) return *static_cast<GlobalClock*>(kept);
  auto clock = std::make_unique<GlobalClock>(comm);
  PORTOLAN_MPI(MPI_Comm_set_attr, comm, key, clock.get());
  return *clock.release();
}

bool GlobalClock::refresh(double time) {
  if (time < measured_ + lifetime_) return false;
  synchronise();
  return true;
}

// A binomial tree: in each step the ranks that know the time tell as many others.
void GlobalClock::synchronise() {
  const int rank = comm::rank_of(comm_.get());
  const int size = comm::size_of(comm_.get());
  const bool first = lifetime_ == 0;
  for (int known = 1; known < size; known *= 2) {
    if (rank < known && rank + known < size) {
      answer(rank + known);
    } else if (rank >= known && rank - known < known) {
      const Fix fix = ask(rank - known);
      // A change that the two fixes' errors could well have made is no evidence of another drift.
      const double surprise = fix.offset - offset_at(fix.local);
      if (!first && std::abs(surprise) > (fix.error + fix_.error) / 4) {
        drift_ += surprise / (fix.local - fix_.local);
      }
      fix_ = fix;
    }
  }
  std::array worst{now(), fix_.error};
  PORTOLAN_MPI(MPI_Allreduce, MPI_IN_PLACE, worst.data(), 2, MPI_DOUBLE, MPI_MAX, comm_.get());
  // A drift is trusted for as long as it was watched, which bounds the error that it adds.
  lifetime_ = std::clamp(first ? 0 : worst[0] - measured_, shortest_lifetime, longest_lifetime);
  measured_ = worst[0];
  error_ = worst[1];
}

GlobalClock::Fix GlobalClock::ask(int parent) const {
  // The parent reads its clock between our two readings, which bounds its lead on both sides.
  double lower = -HUGE_VAL;
  double upper = HUGE_VAL;
  const double began = source_();
  double after = began;
  for (int asked = 0, in_vain = 0; asked < most_ping_pongs && in_vain < patience; ++asked) {
    if (asked > 2 && after - began > most_seconds_asking) break;
    const double before = source_();
    send(comm_.get(), parent, Question::time);
    const auto theirs = receive<double>(comm_.get(), parent);
    after = source_();
    in_vain = theirs - after > lower || theirs - before < upper ? 0 : in_vain + 1;
    lower = std::max(lower, theirs - after);
    upper = std::min(upper, theirs - before);
  }
  send(comm_.get(), parent, Question::done);
  const auto [origin, offset, error] = receive<Summary>(comm_.get(), parent);

  // Processes on one node read one clock from different origins. If the bounds allow that lead,
  // it is exact; between nodes it would take boots within a microsecond of each other.
  const double same_clock = std::chrono::duration<double>{clock_origin() - origin}.count();
  if (lower <= same_clock && same_clock <= upper) lower = upper = same_clock;
  return {.local = after,
          .offset = offset + (lower + upper) / 2,
          .error = error + std::abs(upper - lower) / 2};
}

void GlobalClock::answer(int child) const {
  while (receive<Question>(comm_.get(), child) == Question::time) {
    send(comm_.get(), child, source_());
  }
  send(comm_.get(), child, Summary{clock_origin(), offset_at(source_()), fix_.error});
}

}  // namespace portolan::bench
