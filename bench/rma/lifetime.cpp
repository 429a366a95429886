// What having, making and freeing a window cost.
#include <portolan/bench/rma/catalogue.hpp>

namespace portolan::bench::rma {
namespace {

void timing_floor(State& state, const Load& load) {
  Rig{state, load}.measure_calls({.span = "nothing"}, [] {});
}

/// The check is that MPI's account of the window has the size that was asked for.
void create_window(State& state, const Load& load) {
  Rig rig{state, load};
  rig.free_window();
  const comm::WindowOptions& options = rig.options();
  const std::size_t wanted = options.flavour == comm::Flavour::dynamic ? 0 : options.bytes;
  rig.measure_rounds({.span = "making the window"}, [&](Stopwatch& watch, std::int64_t) {
    std::optional<comm::OwnedWindow> window;
    time_once(watch, [&] { window.emplace(state.comm(), options); });
    MPI_Aint* bytes = nullptr;
    int found = 0;
    PORTOLAN_MPI(MPI_Win_get_attr, window->get(), MPI_WIN_SIZE, static_cast<void*>(&bytes), &found);
    return std::size_t{found == 0 || static_cast<std::size_t>(*bytes) < wanted};
  });
}

void free_window(State& state, const Load& load) {
  Rig rig{state, load};
  const auto round = [&](Stopwatch& watch, std::int64_t) {
    const std::size_t wrong = rig.round([&] { rig.issue(comm::FenceEpoch{rig.window()}); });
    time_once(watch, [&] { rig.free_window(); });
    rig.renew_window();
    return wrong;
  };
  rig.measure_rounds({.span = "MPI_Win_free", .delivers = false}, round);
}

}  // namespace

void add_lifetime(const Catalogue& all) {
  all.add("onesided_dummy", "nothing: the floor under all other times", {fence, nothing, to_self},
          timing_floor, {payload::bytes_axis("8")});
  const Catalogue flavours =
      all.without({"warm"}).with({axes::window.with("create,allocate,shared,dynamic")});
  flavours.add("Win_create", "making a window", {fence, nothing, to_self}, create_window);
  flavours.add("Win_free", "freeing a window after an epoch", {fence, put, to_self, elements<1>},
               free_window, {axes::put});
}

}  // namespace portolan::bench::rma
