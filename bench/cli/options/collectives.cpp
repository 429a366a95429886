
#include <portolan/bench/cli/options/commands.hpp>
#include <portolan/bench/collective/case.hpp>
#include <portolan/bench/collective/command.hpp>
#include <portolan/bench/collective/schedule_command.hpp>

namespace portolan::bench {
namespace {

void add_collective_sweep(Commands& commands) {
  auto [command, arguments] =
      commands.add("collective", "Time a collective with the flags and the table of nccl-tests",
                   "  mpirun -n 4 portolan collective allreduce -b 8 -e 64M -f 2\n"
                   "  mpirun -n 4 portolan collective broadcast -b 1M -r 3 --method mpi\n"
                   "  mpirun -n 4 portolan collective allgather -b 4M --schedule mine.json",
                   collective_command);
  command.option_defaults()->always_capture_default();
  command
      .add_option("NAME", arguments.name,
                  "broadcast, reduce, allreduce, allgather, reduce_scatter or alltoall")
      ->required();
  command.add_option("-b,--minbytes", arguments.min_bytes, "The first size (32M)");
  command.add_option("-e,--maxbytes", arguments.max_bytes, "The last size (32M)");
  command.add_option("-i,--stepbytes", arguments.step_bytes, "What is added to get the next size");
  const CLI::Range from_one{1, 1'000'000};
  const CLI::Range from_zero{0, 1'000'000};
  command.add_option("-f,--stepfactor", arguments.step_factor, "If above 1, multiply instead")
      ->check(from_one);
  command.add_option("-n,--iters", arguments.iterations, "Timed calls")->check(from_one);
  command.add_option("-w,--warmup_iters", arguments.warm_up, "Untimed calls")->check(from_zero);
  command.add_option("-c,--check", arguments.check, "0 not to check")->check(from_zero);
  command.add_option("-o,--op", arguments.op, "sum, prod, min, max or all");
  command.add_option("-d,--datatype", arguments.type, "int8 to uint64, float, double or all");
  command.add_option("-r,--root", arguments.root, "A rank (0), or all");
  command
      .add_option("-a,--average", arguments.average,
                  "A call's time: 0 rank 0's, 1 the mean, 2 the least, 3 the most")
      ->check(CLI::Range(0, 3));
  command.add_option("-g,--ngpus", "GPUs for each rank; only 1")->check(CLI::Range(1, 1));
  command.add_option("-t,--nthreads", "Calling threads on each rank; only 1")
      ->check(CLI::Range(1, 1));
  command.add_option("--method", arguments.method, "auto, mpi or an algorithm");
  command.add_option("--transport", arguments.transport,
                     "auto, shared, single_copy, messages or staged");
  command.add_option("--chunk", arguments.chunk, "Bytes of a chunk that move at a time; 0 to pick");
  command.add_option("--schedule", arguments.schedule, "Run this schedule")->type_name("FILE.json");
}

void add_schedule(Commands& commands) {
  auto [command, arguments] =
      commands.add("schedule", "Print a collective's schedule as JSON, or check your own",
                   "  portolan schedule allreduce --algorithm ring --ranks 4 > mine.json\n"
                   "  portolan schedule broadcast --ranks 5 --nodes 0,0,0,1,1\n"
                   "  portolan schedule --check mine.json",
                   schedule_command);
  command.option_defaults()->always_capture_default();
  auto* name = command.add_option("NAME", arguments.name, "The collective");
  command.add_option("--algorithm", arguments.algorithm, "Its algorithm");
  command.add_option("--ranks", arguments.ranks, "The number of ranks")->check(CLI::Range(1, 1024));
  command.add_option("--root", arguments.root, "The root of a broadcast or reduce");
  command.add_option("--nodes", arguments.nodes, "Each rank's node, for two levels")
      ->delimiter(',');
  command
      .add_option("--check", arguments.file_to_check, "Prove this schedule right, or say why not")
      ->type_name("FILE.json")
      ->excludes(name);
}

}  // namespace

void add_collective_commands(Commands& commands) {
  add_collective_sweep(commands);
  add_schedule(commands);
}

}  // namespace portolan::bench
