#include <portolan/bench/cli/run.hpp>

#include <algorithm>
#include <cstdio>

#include <portolan/bench/cli/families.hpp>
#include <portolan/bench/cli/result_table.hpp>
#include <portolan/bench/harness/launcher.hpp>

namespace portolan::bench {

ExitStatus run_command(const RunArguments& arguments) {
  const auto benchmarks = all_benchmarks().match(arguments.patterns);
  std::vector<Selection> selections;
  const auto read_axes = [&] { selections = select(benchmarks, arguments.axes); };
  if (!under_launcher()) read_axes();
  // That level would slow the MPI calls of every other benchmark in the run.
  Session session{std::ranges::all_of(benchmarks, &Benchmark::thread_multiple)
                      ? MpiThreads::multiple
                      : MpiThreads::usual};
  // An axis may name a file that only some nodes have.
  if (under_launcher()) fail_together(session.world(), read_axes);
  const auto print = [](const Benchmark& benchmark, std::span<const Result> results) {
    fmt::print("{}\n", result_table(benchmark, results));
    std::fflush(stdout);
  };
  return run_selections(session, selections,
                        {.command = arguments.command,
                         .depth = arguments.quick ? Depth::quick : Depth::full,
                         .effort = arguments.quick ? Effort::quick : Effort::thorough,
                         .sampling = arguments.sampling,
                         .output = arguments.output,
                         .resume = arguments.resume,
                         .on_benchmark = print});
}

}  // namespace portolan::bench
