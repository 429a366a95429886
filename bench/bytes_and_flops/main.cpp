// `bytes_and_flops`, with the arguments and the output line of the Kokkos benchmark of that name.

#include <array>
#include <bit>
#include <charconv>
#include <cstdio>
#include <limits>
#include <span>

#include <portolan/bench/compute/workload.hpp>
#include <portolan/bench/harness/clock.hpp>
#include <portolan/bench/harness/element_type.hpp>
#include <portolan/bench/harness/free_memory.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/harness/session.hpp>

namespace portolan::bench {
namespace {

constexpr const char* usage = R"(Usage: bytes_and_flops P N K R D U F T S [B [I]]
  P  element type: 1 float, 2 double, 3 int32, 4 int64
  N  rows in each of the three arrays; a team works on each row
  K  elements in a row
  R  passes that a team makes over its row
  D  stride between elements: 1, 2, 4, 8, 16 or 32
  U  independent chains for each element: 1 to 8
  F  multiply-adds on each chain
  T  threads in a team
  S  scratch bytes for each team; on a GPU they limit occupancy
  B  bandwidth unit: 2 for GiB/s (default), 10 for GB/s
  I  timed launches (default 10)

GPU examples:
  memory bandwidth  2 100000 1024 1 1 1 1 256 6000
  cache bandwidth   2 100000 1024 64 1 1 1 512 20000
  arithmetic        2 100000 1024 1 1 8 64 256 6000
  wide stride       2 20000 256 32 16 1 1 256 6000
  half-used lines   2 20000 256 32 2 1 1 256 20000
CPU examples:
  memory bandwidth  2 20000 1024 1 1 1 1 1 0
  cache bandwidth   2 20000 1024 64 1 1 1 1 0
  arithmetic        2 20000 1024 1 1 8 64 1 0
)";

struct Arguments {
  const char* type = nullptr;
  portable::BytesAndFlopsShape shape;
  int base = 2;
  int launches = 10;
};

int number(char letter, std::string_view text, int min, int max = std::numeric_limits<int>::max()) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < min || value > max) {
    throw InputError{"{} is '{}', and must be a whole number from {} to {}", letter, text, min,
                     max};
  }
  return value;
}

Arguments parse(std::span<char*> words) {
  if (words.size() < 9 || words.size() > 11) {
    throw InputError{"there are {} arguments, and there must be 9 to 11\n\n{}", words.size(),
                     usage};
  }
  constexpr std::array types{"float", "double", "int32", "int64"};
  Arguments arguments{.type = types.at(number('P', words[0], 1, 4) - 1),
                      .shape = {.rows = number('N', words[1], 1),
                                .columns = number('K', words[2], 1),
                                .passes = number('R', words[3], 1),
                                .stride = number('D', words[4], 1, 32),
                                .chains = number('U', words[5], 1, portable::max_chains),
                                .steps = number('F', words[6], 0),
                                .team_size = number('T', words[7], 1),
                                .scratch_bytes = number('S', words[8], 0)}};
  if (words.size() > 9) arguments.base = number('B', words[9], 2, 10);
  if (words.size() > 10) arguments.launches = number('I', words[10], 1);
  if (!std::has_single_bit(static_cast<unsigned>(arguments.shape.stride))) {
    throw InputError{"D is {}, and must be 1, 2, 4, 8, 16 or 32", arguments.shape.stride};
  }
  if (arguments.base != 2 && arguments.base != 10) {
    throw InputError{"B is {}, and must be 2 or 10", arguments.base};
  }
  return arguments;
}

/// Refuses what the device cannot hold, and shrinks a team that it cannot run.
template <class T>
void fit_to_device(portable::BytesAndFlopsShape& shape, const Crew& crew) {
  if (shape.scratch_bytes > portable::max_scratch_bytes()) {
    throw InputError{"S is {}, and a team here has at most {} bytes of scratch",
                     shape.scratch_bytes, portable::max_scratch_bytes()};
  }
  if (const auto reason = why_it_does_not_fit({.device = Workload<T>::footprint(shape)},
                                              crew.node_ranks, crew.gpu_ranks)) {
    throw InputError{"this N, K and D {}", *reason};
  }
  const int most = portable::BytesAndFlops<T>::max_team_size(portable::Space{}, shape);
  if (shape.team_size <= most) return;
  // CPU threads are fastest on rows of their own.
  const int valid = portable::arch::on_gpu ? most : 1;
  std::fprintf(stderr,
               "note: T is %d, and a team here has at most %d threads; running with T = %d\n",
               shape.team_size, most, valid);
  shape.team_size = valid;
}

template <class T>
ExitStatus run(Arguments arguments, const Crew& crew) {
  const auto fit = [&] { fit_to_device<T>(arguments.shape, crew); };
  crew.comm == MPI_COMM_NULL ? fit() : fail_together(crew.comm, fit);
  const auto& shape = arguments.shape;
  const Workload<T> workload{shape};
  workload.launch();  // the first launch loads the kernel and wakes the device
  Kokkos::fence();
  const double began = now();
  for (int i = 0; i < arguments.launches; ++i) workload.launch();
  Kokkos::fence();
  const double seconds = (now() - began) / arguments.launches;
  if (const std::size_t wrong = workload.count_wrong(); wrong > 0) {
    std::fprintf(stderr, "error: the check found %zu wrong values\n", wrong);
    return ExitStatus::failed;
  }
  const bool binary = arguments.base == 2;
  fmt::print("NKRUFTSBI: {} {} {} {} {} {} {} {} {} Time: {:f}s Bandwidth: {:f}{} GFlop/s: {:f}\n",
             shape.rows, shape.columns, shape.passes, shape.chains, shape.steps, shape.team_size,
             shape.scratch_bytes, arguments.base, arguments.launches, seconds,
             Workload<T>::bytes(shape) / (binary ? 0x1p30 : 1e9) / seconds,
             binary ? "GiB/s" : "GB/s", Workload<T>::operations(shape) / 1e9 / seconds);
  return ExitStatus::good;
}

ExitStatus run_program(int argc, char** argv) {
  const std::span words{argv, argv + argc};
  const std::string_view first = words.size() > 1 ? words[1] : "--help";
  if (first == "--help" || first == "-h") {
    std::fputs(usage, stdout);
    return ExitStatus::good;
  }
  const Arguments arguments = parse(words.subspan(1));
  const auto work = [&](const Crew& crew) {
    return with_any_type(arguments.type,
                         [&](auto zero) { return run<decltype(zero)>(arguments, crew); });
  };
  if (under_launcher()) {  // each rank prints a line for its own cores or GPU
    undo_default_binding(argv);
    Session session;
    return work(session.crew(Scope::job).value());
  }
  const Hardware hardware;  // starting MPI would take longer than many a run
  const Placement placement{hardware, {hardware.own_cpus()}, 0};
  if (const auto note = placement_note(hardware, placement.cpus(), placement.threads())) {
    fmt::print(stderr, "note: {}\n", *note);
  }
  return work({});
}

}  // namespace
}  // namespace portolan::bench

int main(int argc, char** argv) {
  return portolan::bench::guarded(portolan::bench::run_program, argc, argv);
}
