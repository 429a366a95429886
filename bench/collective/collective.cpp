#include <portolan/bench/collective/collective.hpp>

#include <algorithm>
#include <array>

#include <portolan/bench/collective/pull.hpp>
#include <portolan/bench/collective/timing.hpp>

namespace portolan::bench {
namespace {

using comm::Collective;

CollectiveCase read_case(const State& state, Collective collective) {
  const auto named = [&](const auto& table, const char* axis) {
    return value_named(table, state.get<std::string>(axis), axis);
  };
  CollectiveCase what{.collective = collective,
                      .arithmetic = {.number = named(type_names, "type")},
                      .options = {.transport = named(transport_names(), "transport"),
                                  .chunk_bytes = state.get<std::size_t>("chunk")},
                      .form = named(form_names, "call"),
                      .buffer_sets = state.get<std::string>("call") == "varying"
                                         ? comm::collective::remembered_calls + 1
                                         : 1,
                      .in_place = state.get<bool>("in_place"),
                      .stride = state.get<std::size_t>("stride")};
  if (reduces(collective)) what.arithmetic.reduction = named(op_names, "op");
  if (has_root(collective)) what.root = state.get<int>("root");
  what.set_method(state.get<std::string>("method"));
  const auto bytes = state.get<std::size_t>("bytes");
  what = what.sized(bytes, state.ranks());
  if (bytes > 0) what.count = std::max<std::size_t>(what.count, 1);
  return what;
}

void measure_collective(State& state, Collective collective) {
  const CollectiveCase what = read_case(state, collective);
  state.verify(time_collective(state, *make_communicator(state.comm()), what));
}

std::vector<Axis> axes_of(Collective collective) {
  std::vector<Axis> axes{
      {.name = "bytes",
       .help = "the larger of a rank's input and output; a block has at least one element",
       .values = "8:64M",
       .quick = "8,64K"},
      choice_axis("type", "of the elements", names_in(type_names)).with("double")};
  if (reduces(collective)) axes.push_back(choice_axis("op", "the reduction", names_in(op_names)));
  if (has_root(collective)) {
    axes.push_back({.name = "root", .help = "its rank", .values = "0", .max = 1 << 30});
  }
  axes.insert(
      axes.end(),
      {choice_axis("method", "the library's pick, MPI's own call, or an algorithm",
                   method_names(collective))
           .with("auto,mpi", "auto,mpi"),
       choice_axis("transport", "within a node", names_in(transport_names())),
       {.name = "chunk", .help = "bytes of a chunk that move at a time; 0 to pick", .values = "0"},
       choice_axis("call",
                   "its form; varying is blocking, on more Views than the library remembers",
                   names_in(form_names)),
       {.name = "in_place",
        .kind = Axis::Kind::flag,
        .help = "whether input and output share a buffer",
        .values = collective == Collective::broadcast ? "true" : "false"},
       {.name = "stride", .help = "between elements", .values = "1", .min = 1, .max = 1024}});
  return axes;
}

std::vector<Sweep> survey_of(Collective collective) {
  if (collective != Collective::broadcast && collective != Collective::allreduce) {
    return {{.axes = {"bytes=128,16K,1M"}}};
  }
  std::vector<Sweep> sweeps{{.axes = {"bytes=8,128,2K,32K,256K,2M,16M"}}};
  if (collective == Collective::broadcast) {
    sweeps.push_back({.axes = {"bytes=32K,2M,16M", "method=mpi_device"},
                      .only_if = [](const Machine& machine) { return machine.gpu.has_value(); }});
  }
  return sweeps;
}

}  // namespace

void add_collective(Registry& registry) {
  constexpr std::array summaries{"the root's data reaches every rank",
                                 "all ranks' data is reduced onto the root",
                                 "all ranks' data is reduced onto every rank",
                                 "every rank's block reaches every rank",
                                 "all ranks' data is reduced, and each rank gets a block",
                                 "every rank sends a block to every rank"};
  for (const Collective collective : comm::all_collectives) {
    registry.add({.name = "collective/" + std::string{name_of(collective)},
                  .summary = summaries.at(static_cast<std::size_t>(collective)),
                  .axes = axes_of(collective),
                  .run = [collective](State& state) { measure_collective(state, collective); },
                  .scope = Scope::job,
                  .survey = survey_of(collective)});
  }
  registry.add(pull_broadcast("mpi", make_window_buffer));
}

}  // namespace portolan::bench
