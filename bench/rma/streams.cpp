// What came after SKaMPI: steady streams of operations between a pair, as OSU and Intel time them.
#include <cstring>
#include <numeric>

#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

/// How a pass's operations are completed.
enum class Method { flush, lock, lock_all, pscw, fence, flush_local, request };

struct MethodText {
  const char* name;
  const char* span;
};

constexpr std::array<MethodText, 7> methods{{
    {"flush", "the operations and MPI_Win_flush, under one lock"},
    {"lock", "MPI_Win_lock, the operations and MPI_Win_unlock"},
    {"lock_all", "MPI_Win_lock_all, the operations and MPI_Win_unlock_all"},
    {"pscw", "MPI_Win_post, MPI_Win_start, the operations, MPI_Win_complete and MPI_Win_wait"},
    {"fence", "the operations and MPI_Win_fence"},
    {"flush_local", "the operations and MPI_Win_flush_local; one MPI_Win_flush ends a sample"},
    {"request", "request-based operations and MPI_Wait; one MPI_Win_flush ends a sample"},
}};

/// The methods up to `last`.
Axis method_axis(Method last, std::string values = {}) {
  std::vector<std::string> names;
  for (int m = 0; m <= static_cast<int>(last); ++m) names.emplace_back(methods.at(m).name);
  return choice_axis("method", "how operations are completed", std::move(names))
      .with(std::move(values));
}

Sync sync_of(Method method) {
  return method == Method::pscw ? pscw : method == Method::fence ? fence : lock;
}

class Stream {
 public:
  /// The axis `method` sets the load's synchronisation.
  Stream(State& state, Load load)
      : method_{axes::chosen<Method>(state, method_axis(Method::request))},
        peer_{1 - state.rank()},
        rig_{state, {sync_of(method_), load.operation, load.pattern, std::move(load.message)}} {}

  [[nodiscard]] Rig& rig() { return rig_; }

  void measure(const payload::CheckedRound& round) {
    rig_.measure_rounds({.span = methods.at(static_cast<std::size_t>(method_)).span,
                         .clock = rig_.load().sync == lock ? Clock::origin : Clock::slowest,
                         .streams = true},
                        round);
  }

  /// The epochs of one round, in which an origin calls `operate` `passes` + 1 times.
  template <class Issue>
  void run(Stopwatch& watch, std::int64_t passes, const Issue& operate) {
    const comm::Window& window = rig_.window();
    const bool origin = rig_.is_origin();
    const auto repeat = [&](const auto& pass) { payload::time_stream(watch, passes, pass); };
    if (method_ == Method::fence) {
      comm::FenceEpoch epoch{window};
      repeat([&] {
        if (origin) operate(epoch);
        epoch.renew();
      });
    } else if (method_ == Method::pscw) {
      repeat([&] {
        std::optional<comm::ExposureEpoch> exposure;
        if (rig_.is_target()) exposure.emplace(window, rig_.origins());
        if (origin) operate(comm::AccessEpoch{window, rig_.targets()});
        if (exposure) exposure->close();
      });
    } else if (!origin) {
      watch.line_up();
    } else if (method_ == Method::lock) {
      repeat([&] { operate(comm::LockEpoch{window, peer_, comm::Lock::shared}); });
    } else if (method_ == Method::lock_all) {
      repeat([&] { operate(comm::LockAllEpoch{window}); });
    } else {
      run_under_one_lock(watch, passes, operate);
    }
  }

 private:
  template <class Issue>
  void run_under_one_lock(Stopwatch& watch, std::int64_t passes, const Issue& operate) {
    const comm::LockEpoch epoch{rig_.window(), peer_, comm::Lock::shared};
    if (method_ == Method::flush) {
      return payload::time_stream(watch, passes, [&epoch, operate, peer = peer_] {
        operate(epoch);
        epoch.flush(peer);
      });
    }
    const auto& transfers = rig_.outgoing();
    std::vector<comm::AccessRequest> requests(transfers.size());
    std::int64_t left = passes;
    payload::time_stream(watch, passes, [&] {
      if (method_ == Method::request) {
        std::ranges::transform(transfers, requests.begin(),
                               [&](const auto& transfer) { return rig_.request(epoch, transfer); });
        for (auto& request : requests) request.wait();
      } else {
        operate(epoch);
        epoch.flush_local(peer_);
      }
      if (left-- == 0) epoch.flush(peer_);
    });
  }

  Method method_;
  int peer_;
  Rig rig_;
};

void bandwidth(State& state, const Load& load) {
  Stream stream{state, load};
  Rig& rig = stream.rig();
  stream.measure([&](Stopwatch& watch, std::int64_t passes) {
    const auto operate = [&](const comm::Access& epoch) { rig.issue(epoch); };
    return rig.round([&] { stream.run(watch, passes, operate); }, passes + 1);
  });
}

/// A pass is one operation of some 20 ns, so even choosing it and looping over it would show.
void latency(State& state, const Load& load) {
  Stream stream{state, load};
  Rig& rig = stream.rig();
  state.takes_steps(1);
  rig.with_operation([&](auto start) {
    stream.measure([&](Stopwatch& watch, std::int64_t passes) {
      const auto epochs = [&] {
        // It captures by value, since what it refers to would be read anew after each MPI call.
        stream.run(watch, passes, [start, one = rig.ready().data()](const comm::Access& epoch) {
          start(epoch, *one);
        });
      };
      return rig.round(epochs, passes + 1);
    });
  });
}

enum class Atomic { fetch_and_op, compare_and_swap };

/// Counts up a word of the target's. Operation i must find i there, so every one is checked.
template <class Word>
void count_up(State& state, Load load, Atomic atomic) {
  load.message = [](const State&) -> Message {
    return {payload::Element::int32, sizeof(Word), [] { return comm::Layout::of<Word>(1); }};
  };
  Stream stream{state, load};
  Rig& rig = stream.rig();
  const payload::Region& counter = rig.slots();
  std::vector<Word> numbers(payload::most_summands + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<Word> found;
  std::size_t made = 0;
  const auto operate = [&](const comm::Access& epoch) {
    atomic == Atomic::fetch_and_op
        ? epoch.fetch_and_op(&numbers[1], &found[made], {1}, MPI_SUM)
        : epoch.compare_and_swap(&numbers[made + 1], &numbers[made], &found[made], {1});
    ++made;
  };
  state.takes_steps(1);
  stream.measure([&](Stopwatch& watch, std::int64_t passes) {
    const auto prepare = [&] {
      made = 0;
      found.assign(passes + 1, -1);
      std::ranges::fill(counter.view(), std::byte{});
      counter.upload();
    };
    const auto check = [&]() -> std::size_t {
      if (rig.is_origin()) {
        return std::transform_reduce(found.begin(), found.end(), numbers.begin(), std::size_t{0},
                                     std::plus{}, std::not_equal_to{});
      }
      counter.download();
      return std::memcmp(counter.view().data(), &numbers[passes + 1], sizeof(Word)) == 0 ? 0 : 1;
    };
    return rig.round(prepare, [&] { stream.run(watch, passes, operate); }, check);
  });
}

auto atomics(Atomic atomic) {
  return [=](State& state, const Load& load) {
    state.get<std::string>("type") == "int32" ? count_up<std::int32_t>(state, load, atomic)
                                              : count_up<std::int64_t>(state, load, atomic);
  };
}

}  // namespace

void add_streams(const Catalogue& all) {
  const Catalogue streams = all.with({method_axis(Method::request)});
  const Sweep flushed{.axes = {"method=flush", "bytes=8,4K,256K"}};
  const Sweep compared{.axes = {"method=flush,lock,lock_all,pscw,fence", "window=allocate,create",
                                "bytes=8,4K,256K"}};
  const Load puts{lock, put, pair};
  const Load gets{lock, get, pair};
  const Load fetches{lock, get_accumulate, pair};
  streams.add("put_latency", "one put after another, each completed", puts, latency, {},
              {compared});
  streams.add("get_latency", "one get after another, each completed", gets, latency, {}, {flushed});
  const Catalogue sums = streams.with({axes::type.with("int32"), axes::op});
  sums.add("accumulate_latency", "one accumulate after another, each completed",
           {lock, accumulate, pair}, latency);
  sums.add("get_accumulate_latency", "one get-accumulate after another, each completed", fetches,
           latency);

  // MPI has no request-based form of these. Open MPI 4.1 crashes in a 64-bit compare-and-swap on an
  // allocated window, so that size is not a default.
  const Axis word = choice_axis("type", "of the word", {"int32", "int64"});
  const Catalogue words = all.without({"bytes"}).with({word, method_axis(Method::flush_local)});
  words.add("fetch_and_op", "one fetch-and-add after another", fetches,
            atomics(Atomic::fetch_and_op), {}, {{.axes = {"method=flush"}}});
  words.add("compare_and_swap", "one compare-and-swap after another", fetches,
            atomics(Atomic::compare_and_swap));

  const Catalogue bursts = all.with({method_axis(Method::request, "flush"),
                                     payload::messages_axis("64", "in flight, to adjacent slots"),
                                     payload::bytes_axis("8:1M", "4K")});
  bursts.add("put_bandwidth", "many puts in flight", puts, bandwidth, {}, {flushed});
  bursts.add("get_bandwidth", "many gets in flight", gets, bandwidth);
  bursts.add("put_bidirectional", "many puts in flight, both ways at once", {pscw, put, both_ways},
             bandwidth, {method_axis(Method::request, "pscw")});
}

}  // namespace portolan::bench::rma
