#include <portolan/bench/rma/windows.hpp>

#include <fmt/core.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>
#include <portolan/comm/window/room.hpp>

namespace portolan::bench::rma {
namespace {

using comm::Flavour;

std::map<std::string, std::string> parse_hints(std::string_view text) {
  std::map<std::string, std::string> hints;
  if (text == "none") return hints;
  for (const std::string_view hint : split(text, '+')) {
    const auto sides = split(hint, '=');
    if (sides.size() != 2 || !comm::is_valid_hint(sides[0], sides[1])) {
      throw InputError{"'{}' is not KEY=VALUE, with a key under {} and a value under {} characters",
                       hint, MPI_MAX_INFO_KEY, MPI_MAX_INFO_VAL};
    }
    hints.emplace(sides[0], sides[1]);
  }
  return hints;
}

std::string remedy(const State& state, Flavour flavour) {
  const auto& software = state.machine().software;
  const std::string library = software.contains("mpi") ? software.at("mpi") : "";
  std::string text = "fewer bytes";
  if (library.starts_with("Open MPI")) text = "mpirun --mca osc ucx,sm";
  if (library.starts_with("Open MPI v4")) text = "mpirun --mca osc pt2pt,sm";
  if (comm::borrows_memory(flavour) && state.crew().node_ranks == state.ranks()) {
    text += ", or for host memory window=allocate";
  }
  return text;
}

}  // namespace

// After `auto`, in the order of comm::Flavour.
const Axis axes::window =
    choice_axis("window", "how it is made; auto is allocate on the host and create on a device",
                {"auto", "create", "allocate", "shared", "dynamic"});

const Axis axes::hints{.name = "hints",
                       .kind = Axis::Kind::text,
                       .help = "the window's MPI info: none, or KEY=VALUE joined by +",
                       .values = "none",
                       .check = parse_hints};

comm::WindowOptions window_options(State& state, const payload::Region& region) {
  const bool on_device = region.memory() == payload::Memory::device;
  const Flavour usual = on_device ? Flavour::create : Flavour::allocate;
  const int asked = axes::chosen<int>(state, axes::window);
  const Flavour flavour = asked == 0 ? usual : static_cast<Flavour>(asked - 1);
  state.detail("window", axes::window.choices.at(1 + static_cast<int>(flavour)));
  const bool borrows = comm::borrows_memory(flavour);
  const std::size_t bytes = region.view().size();

  state.skip_if(on_device && !borrows, "MPI allocates host memory only; take window=create");
  state.skip_if(flavour == Flavour::shared && state.crew().node_ranks < state.ranks(),
                "a shared window needs all ranks on one node");
  if (!borrows) {
    const auto ranks = static_cast<std::size_t>(state.crew().node_ranks);
    auto lack = comm::lack_of_room(bytes * ranks, ranks);
    if (lack) *lack += "; window=create does not use it";
    state.skip_if_any(lack);
  }
  return {flavour, bytes, borrows ? region.data() : nullptr,
          parse_hints(state.get<std::string>("hints"))};
}

comm::Window open_window(const State& state, const comm::WindowOptions& options,
                         payload::Region* region) {
  std::optional<comm::Window> window;
  try {
    window.emplace(state.comm(), options);
  } catch (const comm::WindowError& error) {  // on all ranks
    state.skip_if(true, fmt::format("{}; try {}", error.what(), remedy(state, options.flavour)));
  }
  if (region != nullptr && !comm::borrows_memory(options.flavour))
    *region = payload::Region{window.value().local()};
  return std::move(window).value();
}

}  // namespace portolan::bench::rma
