#include <portolan/bench/kernels/kernels.hpp>

#include <cmath>
#include <tuple>

#include <portolan/bench/harness/element_type.hpp>
#include <portolan/bench/harness/sizing.hpp>
#include <portolan/bench/kernels/benchmarks.hpp>
#include <portolan/bench/kernels/sparse/generate.hpp>
#include <portolan/bench/kernels/sparse/matrix_market.hpp>
#include <portolan/bench/results/error.hpp>

namespace portolan::bench {
namespace {

#ifdef PORTOLAN_HAS_KOKKOS_KERNELS
#define PORTOLAN_WITH_KOKKOS_KERNELS(function) function
#else
#define PORTOLAN_WITH_KOKKOS_KERNELS(function)                                                    \
  [](State& state) {                                                                              \
    state.skip_if(true, "this build found no Kokkos Kernels; configure with KokkosKernels_ROOT"); \
  }
#endif

bool has_no_gpu(const Machine& machine) { return !has_gpu(machine); }

Axis methods(std::vector<std::string> choices) {
  return {
      .name = "method",
      .kind = Axis::Kind::choice,
      .help = "Kokkos Kernels through the vendor's BLAS, or by itself; direct is that BLAS alone",
      .choices = std::move(choices)};
}

/// A size that the caches hold little of, and that is still quick to set up.
std::int64_t past_caches(const Machine& machine) { return memory_array_bytes(machine) / 2; }

void add_blas(Registry& registry) {
  const Axis bytes{.name = "bytes",
                   .help = "the size of each vector",
                   .values = "past the caches",
                   .quick = "1M",
                   .min = 8,
                   .sized = [](const Machine& m) { return std::to_string(past_caches(m)); }};
  const Axis order{.name = "n", .help = "the order of the matrices", .min = 1, .max = 1 << 20};
  Axis gemv_order = order.with("past the caches", "300");
  gemv_order.sized = [](const Machine& machine) {
    const double elements = 2.0 * static_cast<double>(past_caches(machine)) / sizeof(double);
    return std::to_string(std::llround(std::ceil(std::sqrt(elements) / 256)) * 256);
  };
  Axis gemm_order = order.with("4096 on a GPU, else 1024 or 2048", "100");
  gemm_order.sized = [](const Machine& machine) {
    return machine.gpu ? "4096" : machine.cpu.cores < 8 ? "1024" : "2048";
  };
  const Axis type = float_type_axis();
  const Axis both = methods({"vendor", "native"});
  const Sweep doubles{.axes = {"type=double"}};
  registry.add({.name = "kernels/axpby",
                .summary = "y = a x + b y, by Kokkos Kernels",
                .axes = {bytes, type, both},
                .run = PORTOLAN_WITH_KOKKOS_KERNELS(kernels::axpby),
                .survey = {doubles}});
  registry.add({.name = "kernels/dot",
                .summary = "the sum of x y, by Kokkos Kernels",
                .axes = {bytes, type, both},
                .run = PORTOLAN_WITH_KOKKOS_KERNELS(kernels::dot),
                .survey = {doubles}});
  registry.add({.name = "kernels/gemv",
                .summary = "a dense matrix times a vector, by Kokkos Kernels",
                .axes = {gemv_order, type, both},
                .run = PORTOLAN_WITH_KOKKOS_KERNELS(kernels::gemv),
                .survey = {doubles}});
  registry.add(
      {.name = "kernels/gemm",
       .summary = "the product of two dense matrices, by Kokkos Kernels",
       .axes = {gemm_order, type, methods({"vendor", "native", "direct"})},
       .run = PORTOLAN_WITH_KOKKOS_KERNELS(kernels::gemm),
       .survey = {{.axes = {"method=vendor"}},
                  {.axes = {"type=double", "method=native"}, .only_if = has_gpu},
                  {.axes = {"n=512", "type=double", "method=native"}, .only_if = has_no_gpu}}});
}

void check_matrix(std::string_view name) {
  if (sparse::family_named(name)) return;
  if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
    throw InputError{"'{}' is no file, nor one of 7-point, 27-point and power-law", name};
  }
  std::ignore = sparse::MatrixMarket{name};
}

void add_spmv(Registry& registry) {
  const Axis matrix{.name = "matrix",
                    .kind = Axis::Kind::text,
                    .help = "7-point, 27-point, power-law, or a Matrix Market file",
                    .values = "7-point,27-point,power-law",
                    .check = check_matrix};
  const Axis rows{.name = "rows",
                  .help = "of a generated matrix",
                  .values = "2M",
                  .quick = "4K",
                  .min = 1,
                  .max = sparse::max_count};
  registry.add({.name = "kernels/spmv",
                .summary = "a sparse matrix in compressed rows times a vector, by Kokkos Kernels",
                .axes = {matrix, rows, float_type_axis()},
                .run = PORTOLAN_WITH_KOKKOS_KERNELS(kernels::spmv),
                .survey = {{.axes = {"type=double", "matrix=7-point"}},
                           {.axes = {"type=double", "matrix=27-point,power-law", "rows=1M"}}}});
}

void add_cg(Registry& registry) {
  registry.add(
      {.name = "kernels/cg",
       .summary = "an iteration of conjugate gradients on a 7-point Laplacian over all ranks",
       .axes = {{.name = "cells",
                 .kind = Axis::Kind::extents,
                 .help = "a rank's extents, without ghosts",
                 .values = "16x16x16,24x24x24,32x32x32",
                 .quick = "6x5x7",
                 .max = std::int64_t{1} << 40},
                {.name = "digits",
                 .help = "the residual falls by this power of ten",
                 .values = "8",
                 .quick = "4",
                 .min = 1,
                 .max = 10},
                {.name = "method",
                 .kind = Axis::Kind::choice,
                 .help = "comm::Halo and comm::allreduce, or plain MPI",
                 .quick = "auto,mpi",
                 .choices = {"auto", "mpi"}}},
       .run = [](State& state) { kernels::cg(state); },
       .scope = Scope::job,
       // Ranks that share a GPU take turns at every kernel, which would take minutes.
       .survey = {
           {.axes = {"cells=16x16x16,32x32x32", "digits=4"}, .only_if = has_no_gpu},
           {.axes = {"cells=128x128x128", "digits=4"}, .max_ranks = 1, .only_if = has_gpu}}});
}

void add_tiles(Registry& registry) {
  registry.add(
      {.name = "kernels/tiles",
       .summary = "tiles staged through team scratch, by size and buffering",
       .axes = {{.name = "bytes",
                 .help = "the size of the output and of each input, rounded up to 512",
                 .values = "past the caches",
                 .quick = "1M",
                 .min = 1,
                 .sized = [](const Machine& m) { return std::to_string(past_caches(m) / 2); }},
                {.name = "inputs",
                 .help = "input tiles for each output tile",
                 .values = "2",
                 .min = 1,
                 .max = 64},
                {.name = "steps",
                 .help = "multiply-adds on each output",
                 .values = "64",
                 .max = 1 << 30},
                {.name = "buffers",
                 .help = "2 loads a tile during the work on the last",
                 .values = "1,2",
                 .min = 1,
                 .max = 2},
                {.name = "tile",
                 .help = "bytes in a tile",
                 .values = "512:16K on a GPU, else 512:256K",
                 .quick = "4K",
                 .min = 512,
                 .max = 1 << 30,
                 .sized = [](const Machine& m) { return m.gpu ? "512:16K" : "512:256K"; }}},
       .run = kernels::tiles,
       .survey = {{.axes = {"steps=8,256", "tile=1K,4K"}, .only_if = has_no_gpu},
                  {.axes = {"steps=8,256", "tile=2K,8K"}, .only_if = has_gpu}}});
}

}  // namespace

void add_kernels(Registry& registry) {
  add_blas(registry);
  add_spmv(registry);
  add_cg(registry);
  add_tiles(registry);
}

}  // namespace portolan::bench
