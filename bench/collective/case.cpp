#include <portolan/bench/collective/case.hpp>

#include <algorithm>

#include <fmt/format.h>

#include <portolan/bench/results/error.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::bench {
namespace {

using comm::Collective;
using comm::CollectiveTransport;

template <class Values>
auto named(const Values& values) {
  std::vector<Named<typename Values::value_type>> table;
  table.reserve(values.size());
  for (const auto value : values) table.push_back({name_of(value), value});
  return table;
}

}  // namespace

void CollectiveCase::set_method(std::string_view name) {
  find_name(method_names(collective), name, fmt::format("method of {}", name_of(collective)));
  if (name == "mpi") {
    method = CollectiveMethod::mpi;
  } else if (name == "mpi_device") {
    method = CollectiveMethod::mpi_device;
  } else if (name != "auto") {
    options.algorithm = value_named(algorithm_names(collective), name, "algorithm");
  }
}

CollectiveCase CollectiveCase::sized(std::size_t bytes, int ranks) const {
  CollectiveCase what = *this;
  what.count = bytes / blocks(ranks) / portable::size_of(arithmetic.number);
  return what;
}

double CollectiveCase::bus_factor(int ranks) const {
  if (has_root(collective)) return 1;
  return (collective == Collective::allreduce ? 2.0 : 1.0) * (ranks - 1) / ranks;
}

double CollectiveCase::device_bytes(int ranks) const {
  const double both = static_cast<double>(block_bytes()) *
                      (input_blocks(collective, ranks) + output_blocks(collective, ranks));
  return both * static_cast<double>((stride > 1 ? stride + 1 : 1) * buffer_sets);
}

double CollectiveCase::host_bytes(int ranks) const {
  // Staging takes an input and an output; without it, MPI may still take a buffer of its own.
  const bool staged =
      portable::arch::needs_gpu() || options.transport == CollectiveTransport::staged;
  return static_cast<double>(block_bytes() * blocks(ranks)) * (staged ? 3 : 1);
}

Collective collective_named(std::string_view name) {
  const auto letters = [](std::string_view text) {
    std::string kept{text};
    std::erase_if(kept, [](char letter) { return letter == '_' || letter == '-'; });
    return kept;
  };
  for (const Collective collective : comm::all_collectives) {
    if (letters(name) == letters(name_of(collective))) return collective;
  }
  return value_named(named(comm::all_collectives), name, "collective");
}

std::vector<Named<comm::Algorithm>> algorithm_names(Collective collective) {
  return named(algorithms_for(collective));
}

std::vector<Named<CollectiveTransport>> transport_names() {
  using enum CollectiveTransport;
  return named(std::array{automatic, shared, single_copy, messages, staged});
}

std::vector<std::string> method_names(Collective collective) {
  std::vector<std::string> names{"auto", "mpi"};
  if (collective == Collective::broadcast) names.emplace_back("mpi_device");
  for (const auto algorithm : algorithms_for(collective)) names.emplace_back(name_of(algorithm));
  return names;
}

std::size_t find_name(const std::vector<std::string>& names, std::string_view name,
                      std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError{"'{}' is no {}; choose from {}", name, what, fmt::join(names, ", ")};
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace portolan::bench
