// What came after SKaMPI: steady streams of operations between a pair, as OSU and Intel time them.
#include <algorithm>
#include <array>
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
  return axes::choice("method", "how operations are completed", std::move(names),
                      std::move(values));
}

class Stream {
 public:
  Stream(State& state, Load load)
      : method_{method_of(state)},
        passive_{method_ != Method::pscw && method_ != Method::fence},
        peer_{1 - state.rank()},
        rig_{state,
             passive_                  ? Sync::lock
             : method_ == Method::pscw ? Sync::pscw
                                       : Sync::fence,
             std::move(load)} {
    if (passive_) describe_passive_target(state, 0);
  }

  [[nodiscard]] Rig& rig() { return rig_; }

  void measure(const payload::CheckedRound& round) {
    rig_.measure_rounds({.span = methods.at(static_cast<std::size_t>(method_)).span,
                         .clock = passive_ ? payload::Clock::origin : payload::Clock::slowest,
                         .streams = true},
                        round);
  }

  /// The epochs of one round, in which an origin calls `issue` `passes` + 1 times.
  template <class Issue>
  void run(Stopwatch& watch, std::int64_t passes, const Issue& issue) {
    const comm::Window& window = rig_.window();
    const bool origin = rig_.is_origin();
    const auto repeat = [&](const auto& pass) { payload::time_stream(watch, passes, pass); };
    if (method_ == Method::fence) {
      comm::FenceEpoch epoch{window};
      repeat([&] {
        if (origin) issue(epoch);
        epoch.renew();
      });
    } else if (method_ == Method::pscw) {
      repeat([&] {
        std::optional<comm::ExposureEpoch> exposure;
        if (rig_.is_target()) exposure.emplace(window, rig_.origins());
        if (origin) issue(comm::AccessEpoch{window, rig_.targets()});
        if (exposure) exposure->close();
      });
    } else if (!origin) {
      watch.line_up();
    } else if (method_ == Method::lock) {
      repeat([&] { issue(comm::LockEpoch{window, peer_, comm::Lock::shared}); });
    } else if (method_ == Method::lock_all) {
      repeat([&] { issue(comm::LockAllEpoch{window}); });
    } else {
      run_under_one_lock(watch, passes, issue);
    }
  }

 private:
  static Method method_of(const State& state) {
    return static_cast<Method>(
        std::ranges::find(methods, state.get<std::string>("method"), &MethodText::name) -
        methods.begin());
  }

  template <class Issue>
  void run_under_one_lock(Stopwatch& watch, std::int64_t passes, const Issue& issue) {
    const comm::LockEpoch epoch{rig_.window(), peer_, comm::Lock::shared};
    if (method_ == Method::flush) {
      return payload::time_stream(watch, passes, [&] {
        issue(epoch);
        epoch.flush(peer_);
      });
    }
    const auto& transfers = rig_.traffic().outgoing();
    std::vector<comm::AccessRequest> requests(transfers.size());
    std::int64_t left = passes;
    payload::time_stream(watch, passes, [&] {
      if (method_ == Method::request) {
        std::ranges::transform(transfers, requests.begin(),
                               [&](const auto& transfer) { return rig_.request(epoch, transfer); });
        for (auto& request : requests) request.wait();
      } else {
        issue(epoch);
        epoch.flush_local(peer_);
      }
      if (left-- == 0) epoch.flush(peer_);
    });
  }

  Method method_;
  bool passive_;
  int peer_;
  Rig rig_;
};

void stream_load(State& state, Load load) {
  Stream stream{state, std::move(load)};
  Rig& rig = stream.rig();
  stream.measure([&](Stopwatch& watch, std::int64_t passes) {
    const auto issue = [&](const comm::Access& epoch) { rig.issue(epoch); };
    return rig.round([&] { stream.run(watch, passes, issue); }, passes + 1);
  });
}

enum class Atomic { fetch_and_op, compare_and_swap };

/// Counts up a word of the target's. Operation i must find i there, so every one is checked.
template <class Word>
void count_up(State& state, Atomic atomic) {
  const Message word{.slot_bytes = sizeof(Word),
                     .layout = [] { return comm::Layout::of<Word>(1); }};
  Stream stream{state, {Operation::get_accumulate, pair(), word}};
  Rig& rig = stream.rig();
  const payload::Region& counter = rig.traffic().slots();
  std::vector<Word> numbers(payload::most_summands + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<Word> found;
  std::size_t made = 0;
  const auto issue = [&](const comm::Access& epoch) {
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
    return rig.round(prepare, [&] { stream.run(watch, passes, issue); }, check);
  });
}

auto atomics(Atomic atomic) {
  return [=](State& state) {
    state.get<std::string>("type") == "int32" ? count_up<std::int32_t>(state, atomic)
                                              : count_up<std::int64_t>(state, atomic);
  };
}

auto latency(std::function<Load(const Given&)> load) {
  return [load = std::move(load)](State& state) {
    state.takes_steps(1);
    stream_load(state, load(Given{state}));
  };
}

auto bandwidth(Operation operation, const Pattern& pattern) {
  return [=](State& state) {
    const Given g{state};
    stream_load(state, g.load(operation, repeat(pattern, g.number("messages"))));
  };
}

}  // namespace

void add_streams(const Catalogue& all) {
  const Catalogue streams = all.with(method_axis(Method::request));
  const Sweep flushed{.axes = {"method=flush", "bytes=8,4K,256K"}};
  streams.function({"put_latency",
                    "one put after another, each completed",
                    Ranks::pair,
                    {},
                    {{.axes = {"method=flush,lock,lock_all,pscw,fence", "window=allocate,create",
                               "bytes=8,4K,256K"}}}},
                   latency([](const Given& g) { return g.puts(pair()); }));
  streams.function(
      {"get_latency", "one get after another, each completed", Ranks::pair, {}, {flushed}},
      latency([](const Given& g) { return g.gets(pair()); }));
  const Catalogue sums = streams.with(axes::type("int32")).with(axes::op());
  sums.function({"accumulate_latency", "one accumulate after another, each completed"},
                latency([](const Given& g) { return g.accumulates(pair()); }));
  sums.function(
      {"get_accumulate_latency", "one get-accumulate after another, each completed"},
      latency([](const Given& g) { return g.accumulates(pair(), Operation::get_accumulate); }));

  // MPI has no request-based form of these. Open MPI 4.1 crashes in a 64-bit compare-and-swap on an
  // allocated window, so that size is not a default.
  const Catalogue words =
      all.without({"bytes"})
          .with(axes::choice("type", "of the word", {"int32", "int64"}, "int32"))
          .with(method_axis(Method::flush_local));
  words.function({"fetch_and_op",
                  "one fetch-and-add after another",
                  Ranks::pair,
                  {},
                  {{.axes = {"method=flush"}}}},
                 atomics(Atomic::fetch_and_op));
  words.function({"compare_and_swap", "one compare-and-swap after another"},
                 atomics(Atomic::compare_and_swap));

  const Catalogue bursts = all.with(method_axis(Method::request, "flush"))
                               .with(payload::messages_axis("64", "in flight, to adjacent slots"))
                               .with(payload::bytes_axis("8:1M", "4K"));
  bursts.function({"put_bandwidth", "many puts in flight", Ranks::pair, {}, {flushed}},
                  bandwidth(Operation::put, pair()));
  bursts.function({"get_bandwidth", "many gets in flight"}, bandwidth(Operation::get, pair()));
  bursts.function({"put_bidirectional",
                   "many puts in flight, both ways at once",
                   Ranks::pair,
                   {method_axis(Method::request, "pscw")}},
                  bandwidth(Operation::put, both_ways()));
}

}  // namespace portolan::bench::rma
