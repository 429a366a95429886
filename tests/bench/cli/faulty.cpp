// Usage: faulty OUTPUT.json BENCHMARK... Runs "test/good" and then the benchmarks named.
// It resumes if RESUME is set.

#include <csignal>
#include <cstdlib>

#include <portolan/bench/cli/result_table.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/runner.hpp>

namespace portolan::bench {
namespace {

bool is_last(const State& state) { return state.rank() == state.ranks() - 1; }

/// A benchmark that calls `fault` before it measures.
Benchmark with_fault(const char* name, void (*fault)(State&)) {
  const auto run = [fault](State& state) {
    fault(state);
    state.moves_bytes(1);
    state.measure([] { spin_for(1e-6); });
    state.verify(0);
  };
  return {.name = name, .run = run, .scope = Scope::job};
}

ExitStatus run(int argc, char** argv) {
  Registry registry;
  registry.add(with_fault("test/good", [](State&) {}));
  registry.add(
      with_fault("test/wrong", [](State& state) { state.verify(is_last(state) ? 1 : 0); }));
  registry.add(with_fault("test/all_throw", [](State&) { throw std::runtime_error{"no widget"}; }));
  registry.add(with_fault("test/one_throws", [](State& state) {
    if (is_last(state)) throw std::runtime_error{"no widget"};
  }));
  registry.add(with_fault("test/killed", [](State& state) {
    if (is_last(state)) std::raise(SIGKILL);
  }));
  registry.add(with_fault("test/one_crashes", [](State& state) {
    if (is_last(state)) std::abort();
  }));
  registry.add(with_fault("test/all_crash", [](State&) { std::abort(); }));
  registry.add(with_fault("test/leaks", [](State&) {
    // Several, since a stale pointer to the last one may still be on the stack.
    for (int i = 0; i < 10; ++i) [[maybe_unused]]
      const int* volatile lost = new int[1000];
  }));
  registry.add(with_fault("test/last", [](State&) {}));

  std::vector<std::string> names{argv + 2, argv + argc};
  names.emplace_back("test/good");
  Session session;
  const auto print = [](const Benchmark& benchmark, std::span<const Result> results) {
    fmt::print("{}", result_table(benchmark, results));
  };
  return run_selections(session, select(registry.match(names), {}),
                        {.effort = Effort::quick,
                         .output = argv[1],
                         .resume = std::getenv("RESUME") != nullptr,
                         .on_benchmark = print});
}

}  // namespace
}  // namespace portolan::bench

int main(int argc, char** argv) {
  return portolan::bench::guarded(portolan::bench::run, argc, argv);
}
