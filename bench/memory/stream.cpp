#include <portolan/bench/memory/stream.hpp>

#include <portolan/bench/harness/element_type.hpp>
#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/memory/memory.hpp>
#include <portolan/bench/memory/pattern.hpp>

namespace portolan::bench {
namespace {

using portable::Array;
using portable::Range;

constexpr int scalar = 3;
constexpr std::uint32_t b_seed = 0x1234567;
constexpr std::uint32_t c_seed = 0x89ABCDEF;

struct Weighted {
  int b_weight;
  int c_weight;
  int offset = 0;

  KOKKOS_INLINE_FUNCTION int operator()(std::size_t i) const {
    return b_weight * pattern(i, b_seed) + c_weight * pattern(i, c_seed) + offset;
  }
};

double expected_total(std::size_t size, bool times_c) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      "portolan::check", Range{0, size},
      KOKKOS_LAMBDA(std::size_t i, std::int64_t& sum) {
        const int term = pattern(i, b_seed) * (times_c ? pattern(i, c_seed) : 1);
        sum += term;
      },
      total);
  return static_cast<double>(total);
}

portable::Stores choose_stores(State& state, double working_set) {
  const auto asked = state.get<std::string>("stores");
  const bool past_caches = working_set > static_cast<double>(cache_bytes(state.machine()));
  const bool streaming =
      !portable::arch::on_gpu && (asked == "auto" ? past_caches : asked == "streaming");
  state.detail("stores", streaming ? "streaming" : "cached");
  return streaming ? portable::Stores::streaming : portable::Stores::cached;
}

/// From a few KiB for each thread to the size that `memory_array_bytes` gives.
std::string working_sets(const Machine& machine) {
  const std::int64_t first = machine.gpu ? 16384 : std::int64_t{4096} * machine.cpu.cores;
  const std::int64_t last = memory_array_bytes(machine);
  return std::to_string(std::min(first, last)) + ':' + std::to_string(last / 2 + 1) + ',' +
         std::to_string(last);
}

}  // namespace

template <class T>
std::vector<StreamCase<T>> stream_cases() {
  using Kernels = portable::Stream<T>;
  using Output = typename StreamCase<T>::Output;
  return {{"copy", "a = b", Kernels::copy, Output::array, 1, 0},
          {"scale", "a = s b", Kernels::scale, Output::array, scalar, 0},
          {"add", "a = b + c", Kernels::add, Output::array, 1, 1},
          {"triad", "a = b + s c", Kernels::triad, Output::array, 1, scalar},
          {"dot", "the sum of b c", Kernels::dot, Output::total, 1, 1},
          {"read", "the sum of b, by working set", Kernels::read, Output::total, 1, 0}};
}

template <class T>
void measure_stream(State& state, const StreamCase<T>& stream) {
  constexpr std::size_t block = portable::stream_block_bytes;
  const auto asked = state.get<std::size_t>("bytes");
  const std::size_t bytes = state.share((asked + block - 1) / block) * block;
  const std::size_t size = bytes / sizeof(T);
  const bool writes = stream.output == StreamCase<T>::Output::array;
  const bool uses_c = stream.c_weight != 0;
  const double arrays = 1 + (writes ? 1 : 0) + (uses_c ? 1 : 0);
  state.needs({.device = arrays * static_cast<double>(bytes)});
  state.moves_bytes(arrays * static_cast<double>(bytes));

  const Weighted expected{stream.b_weight, stream.c_weight};
  const Weighted poison{0, 0, 1000};
  const portable::StreamOperands<T> operands{
      .a = writes ? filled<T>("a", size, poison) : Array<T>{},
      .b = filled<T>("b", size, Weighted{1, 0}),
      .c = uses_c ? filled<T>("c", size, Weighted{0, 1}) : Array<T>{},
      .s = scalar};
  const auto stores =
      writes ? choose_stores(state, arrays * static_cast<double>(asked)) : portable::Stores::cached;
  double passes = 0;
  state.measure_batches([&](std::int64_t count) {
    stream.kernel(portable::Space{}, operands, {.passes = count, .stores = stores});
    passes += static_cast<double>(count);
  });
  state.detail("page_bytes", static_cast<std::int64_t>(operands.b.page_bytes()));
  if (writes) {
    state.verify(count_wrong(operands.a, expected));
  } else {
    state.verify(operands.total.value() == passes * expected_total(size, uses_c) ? 0 : 1);
  }
}

template std::vector<StreamCase<float>> stream_cases();
template std::vector<StreamCase<double>> stream_cases();
template void measure_stream(State&, const StreamCase<float>&);
template void measure_stream(State&, const StreamCase<double>&);

void add_stream(Registry& registry) {
  const Axis bytes{.name = "bytes",
                   .help = "the size of each array, rounded up to 64",
                   .values = "well past the caches",
                   .quick = "1M",
                   .min = 1,
                   .sized = [](const Machine& m) { return std::to_string(memory_array_bytes(m)); }};
  const Axis stores{.name = "stores",
                    .kind = Axis::Kind::choice,
                    .help = "whether a CPU's stores bypass its caches",
                    .values = "auto",
                    .choices = {"auto", "cached", "streaming"}};
  const auto cases = stream_cases<double>();
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const StreamCase<double>& stream = cases[index];
    std::vector axes{bytes, float_type_axis().with("double")};
    if (stream.output == StreamCase<double>::Output::array) axes.push_back(stores);
    if (stream.name == std::string_view{"read"}) {
      axes.front().values = "doubling, from L1 to well past the caches";
      axes.front().sized = working_sets;
    }
    const auto run = [index](State& state) {
      with_float_type(state.get<std::string>("type"), [&](auto zero) {
        measure_stream(state, stream_cases<decltype(zero)>()[index]);
      });
    };
    registry.add({.name = std::string{"memory/"} + stream.name,
                  .summary = stream.formula,
                  .axes = axes,
                  .run = run,
                  .survey = {Sweep{}}});
  }
}

}  // namespace portolan::bench
