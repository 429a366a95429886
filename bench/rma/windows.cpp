#include <portolan/bench/rma/windows.hpp>

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/bench/results/units.hpp>

namespace portolan::bench::rma {
namespace {

using comm::Flavour;

constexpr std::array flavour_names{"create", "allocate", "shared", "dynamic"};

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

/// MPI libraries keep their windows in /dev/shm, and some hang or crash when it is full.
std::optional<std::string> shared_memory_shortage(double bytes) {
  std::error_code error;
  const auto free = static_cast<double>(std::filesystem::space("/dev/shm", error).available);
  if (error || bytes <= free) return std::nullopt;
  return fmt::format("needs {} of /dev/shm, and {} is free; window=create does not use it",
                     readable_bytes(bytes), readable_bytes(free));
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

Axis window_axis() {
  Axis axis{.name = "window",
            .kind = Axis::Kind::choice,
            .help = "how it is made; auto is allocate on the host and create on a device",
            .values = "auto",
            .choices = {"auto"}};
  axis.choices.insert(axis.choices.end(), flavour_names.begin(), flavour_names.end());
  return axis;
}

Axis hints_axis() {
  return {.name = "hints",
          .kind = Axis::Kind::text,
          .help = "the window's MPI info: none, or KEY=VALUE joined by +",
          .values = "none",
          .check = [](std::string_view text) { parse_hints(text); }};
}

comm::WindowOptions window_options(State& state, const payload::Region& region) {
  const bool on_device = region.memory() == payload::Memory::device;
  auto name = state.get<std::string>("window");
  if (name == "auto") name = on_device ? "create" : "allocate";
  state.detail("window", name);
  const auto flavour =
      static_cast<Flavour>(std::ranges::find(flavour_names, name) - flavour_names.begin());
  const bool borrows = comm::borrows_memory(flavour);
  const std::size_t bytes = region.view().size();

  state.skip_if(on_device && !borrows, "MPI allocates host memory only; take window=create");
  state.skip_if(flavour == Flavour::shared && state.crew().node_ranks < state.ranks(),
                "a shared window needs all ranks on one node");
  if (!borrows) {
    state.skip_if_any(shared_memory_shortage(static_cast<double>(bytes) * state.crew().node_ranks));
  }
  return {flavour, bytes, borrows ? region.data() : nullptr,
          parse_hints(state.get<std::string>("hints"))};
}

comm::Window open_window(const State& state, const comm::WindowOptions& options) {
  std::optional<comm::Window> window;
  std::optional<std::string> refusal;
  try {
    window.emplace(state.comm(), options);
  } catch (const comm::WindowError& error) {
    refusal = fmt::format("{}; try {}", error.what(), remedy(state, options.flavour));
  }
  state.skip_if_any(refusal);
  return std::move(window).value();
}

comm::Window open_window_over(const State& state, const comm::WindowOptions& options,
                              payload::Region& region) {
  comm::Window window = open_window(state, options);
  if (!comm::borrows_memory(options.flavour)) region = payload::Region{window.local()};
  return window;
}

}  // namespace portolan::bench::rma
