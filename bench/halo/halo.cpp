#include <portolan/bench/halo/halo.hpp>

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/harness/sizing.hpp>
#include <portolan/comm/halo/options.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {
namespace {

Axis methods(std::vector<std::string> baselines) {
  std::vector<std::string> names;
  names.reserve(comm::halo_methods.size() + baselines.size());
  for (const comm::HaloMethod method : comm::halo_methods) names.emplace_back(name(method));
  names.insert(names.end(), baselines.begin(), baselines.end());
  return choice_axis("method", "how ghosts travel; mpi is the plain MPI baseline",
                     std::move(names));
}

}  // namespace

void add_halo(Registry& registry) {
  const bool gpu = portable::arch::needs_gpu();
  const Axis cells{.name = "cells",
                   .kind = Axis::Kind::extents,
                   .help = "a rank's extents, without ghosts",
                   .max = std::int64_t{1} << 40};
  const Axis allocator =
      choice_axis("allocator", "plain Views, or comm::SharedField", {"view", "shared"});
  const std::string cubes = "16x16x16,32x32x32,64x64x64,128x128x128,256x256x256";

  registry.add({
      .name = "halo/exchange",
      .summary = "one exchange of ghost cells with every neighbour",
      .axes =
          {cells.with(cubes),
           {.name = "width", .help = "layers of ghosts", .values = "1", .min = 1, .max = 1024},
           choice_axis("neighbours", "with edges and corners, or without", {"all", "faces"}),
           {.name = "periodic",
            .kind = Axis::Kind::flag,
            .help = "whether the grid wraps round",
            .values = "true"},
           {.name = "fields",
            .help = "fields in one exchange",
            .values = "1",
            .min = 1,
            .max = halo::max_fields},
           choice_axis("layout", "of the Views", {"right", "left"}).with(gpu ? "left" : "right"),
           choice_axis("type", "of a cell; struct is three floats", {"double", "float", "struct"}),
           choice_axis("direction", "fill the ghosts, or add them to their owners",
                       {"fill", "sum"}),
           allocator,
           methods({"mpi", "mpi_device"}).with("auto,mpi", "auto,mpi")},
      .run = [](State& state) { halo::exchange(state); },
      .scope = Scope::job,
      .survey = {Sweep{}, Sweep{.axes = {"cells=32x32x32,128x128x128", "method=mpi_device"},
                                .only_if = has_gpu}},
  });
  registry.add({
      .name = "halo/stencil",
      .summary = "a periodic 3-D Jacobi step with its exchange, at 16 bytes a cell",
      .axes = {cells.with(gpu ? "512x512x512" : "256x256x256", "20x18x33"),
               choice_axis("points", "of the stencil", {"7", "27"}).with("7,27", "7,27"),
               {.name = "overlap",
                .kind = Axis::Kind::flag,
                .help = "update the interior during the exchange",
                .quick = "false,true"},
               allocator,
               methods({})},
      .run = [](State& state) { halo::stencil(state); },
      .scope = Scope::job,
      .survey = {Sweep{}},
  });
}

}  // namespace portolan::bench
