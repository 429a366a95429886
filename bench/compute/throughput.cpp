#include <algorithm>
#include <limits>

#include <portolan/bench/compute/compute.hpp>
#include <portolan/bench/compute/workload.hpp>
#include <portolan/bench/harness/element_type.hpp>
#include <portolan/bench/harness/sizing.hpp>

namespace portolan::bench {
namespace {

using Shape = portable::BytesAndFlopsShape;
using portable::arch::on_gpu;

constexpr int usual_team_size = on_gpu ? 256 : 1;
constexpr int usual_columns = 1024;
constexpr std::int64_t int_max = std::numeric_limits<int>::max();

template <class T>
void peak(State& state) {
  // The arrays are tiny beside the arithmetic. Six chains leave a CPU's registers room for two or
  // four packs, and so for enough FMAs in flight. A GPU needs many teams for the last to end
  // together.
  const int teams = on_gpu ? 256 * state.machine().device().cores
                           : static_cast<int>(portable::Space{}.concurrency());
  const Shape shape{.rows = teams,
                    .columns = 256,
                    .chains = on_gpu ? 8 : 6,
                    .steps = on_gpu && std::is_integral_v<T> ? 1024 : 4096,
                    .team_size = usual_team_size};
  const Workload<T> workload{shape};
  state.does(Workload<T>::operations(shape), operations_on<T>);
  state.measure_batches([&](std::int64_t count) { workload.launch(count); });
  state.verify(workload.count_wrong());
}

template <class T>
void bytes_and_flops(State& state) {
  const int team = state.get<int>("team");
  const Shape shape{.rows = static_cast<int>(state.share(state.get<std::size_t>("rows"))),
                    .columns = state.get<std::int64_t>("columns"),
                    .passes = state.get<std::int64_t>("passes"),
                    .stride = state.get<int>("stride"),
                    .chains = state.get<int>("chains"),
                    .steps = state.get<int>("steps"),
                    .team_size = team > 0 ? team : usual_team_size,
                    .scratch_bytes = state.get<int>("scratch")};
  const int most_scratch = portable::max_scratch_bytes();
  state.skip_if(shape.scratch_bytes > most_scratch,
                "a team has at most " + std::to_string(most_scratch) + " bytes of scratch");
  const int most_threads = portable::BytesAndFlops<T>::max_team_size(portable::Space{}, shape);
  state.skip_if(shape.team_size > most_threads,
                "a team has at most " + std::to_string(most_threads) + " threads");
  state.needs({.device = Workload<T>::footprint(shape)});
  const Workload<T> workload{shape};
  state.moves_bytes(Workload<T>::bytes(shape));
  if (shape.passes > 1) state.reuses_bytes_within(Workload<T>::footprint(shape) / shape.rows);
  state.does(Workload<T>::operations(shape), operations_on<T>);
  state.measure([&] { workload.launch(); });
  state.verify(workload.count_wrong());
}

/// Three arrays of doubles that together have the size of one STREAM array.
std::string rows_past_caches(const Machine& machine) {
  const std::int64_t row_bytes = std::int64_t{3} * usual_columns * sizeof(double);
  return std::to_string(std::max<std::int64_t>(memory_array_bytes(machine) / row_bytes / 256, 1) *
                        256);
}

std::vector<Axis> shape_axes() {
  return {
      any_type_axis().with("double"),
      {.name = "rows",
       .help = "N, the rows and the teams",
       .values = "well past the caches",
       .quick = "64",
       .min = 1,
       .max = int_max,
       .sized = rows_past_caches},
      {.name = "columns",
       .help = "K, the length of a row",
       .values = "1024",
       .min = 1,
       .max = int_max},
      {.name = "passes",
       .help = "R, passes over each row",
       .values = "1",
       .min = 1,
       .max = int_max},
      {.name = "stride", .help = "D, elements between columns", .values = "1", .min = 1, .max = 32},
      {.name = "chains",
       .help = "U, independent chains for each element",
       .values = "4",
       .min = 1,
       .max = portable::max_chains},
      {.name = "steps",
       .help = "F, multiply-adds on each chain",
       .values = "1:256",
       .max = int_max},
      {.name = "team",
       .help = "T, threads in a team; 0 suits the back end",
       .values = "0",
       .max = int_max},
      {.name = "scratch", .help = "S, scratch bytes for each team", .values = "0", .max = int_max}};
}

}  // namespace

void add_throughput(Registry& registry) {
  registry.add({.name = "compute/peak",
                .summary = "multiply-adds in registers",
                .axes = {any_type_axis()},
                .run =
                    [](State& state) {
                      with_any_type(state.get<std::string>("type"),
                                    [&](auto zero) { peak<decltype(zero)>(state); });
                    },
                .survey = {Sweep{}}});
  registry.add({.name = "compute/bytes_and_flops",
                .summary = "any mix of memory traffic and arithmetic",
                .axes = shape_axes(),
                .run =
                    [](State& state) {
                      with_any_type(state.get<std::string>("type"),
                                    [&](auto zero) { bytes_and_flops<decltype(zero)>(state); });
                    },
                .survey = {{.axes = {"steps=1,4,16,64,256"}}}});
}

}  // namespace portolan::bench
