// Whether lock to unlock needs the target to call MPI: it then lasts as long as the target is busy.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

void passive_progress(State& state, Load load) {
  const Script script{{open, close}, Clock::origin};
  const auto name = state.get<std::string>("operation");
  load.operation = name == "put" ? put : name == "get" ? get : accumulate;
  script(state, load, Waits{});
  const double attended = state.seconds();
  const double busy = axes::seconds(state, "busy");
  script(state, load, Waits{.busy = busy});
  const double stall = std::max(0.0, state.seconds() - attended) / busy;
  state.metric("stall", stall, "");
  // An origin that shares its core with the target waits whatever MPI does.
  if (stall < 0.5 || !state.crew().oversubscribed) state.detail("progresses", stall < 0.5);
}

}  // namespace

void add_progress(const Catalogue& all) {
  Axis busy = axes::busy.with("1000");
  busy.min = 10;
  all.add("passive_progress", "whether lock to unlock ends while the target computes",
          {lock, put, pair}, passive_progress,
          {axes::window.with("allocate,create"), axes::type.with("int32"),
           choice_axis("operation", "under the lock", {"put", "get", "accumulate"})
               .with("put,get,accumulate"),
           busy},
          {Sweep{.axes = {"bytes=64K"}}});
}

}  // namespace portolan::bench::rma
