#pragma once
// One collective to be timed, and the names by which users ask for it. This header needs no Kokkos.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <portolan/comm/collective/call.hpp>

namespace portolan::bench {

enum class CollectiveMethod {
  library,     ///< portolan::comm, with the case's options
  mpi,         ///< MPI's own call, on a copy in pinned memory for device or strided data
  mpi_device,  ///< MPI's own broadcast, on device pointers
};

using CallForm = comm::collective::Form;

struct CollectiveCase {
  comm::Collective collective = comm::Collective::broadcast;
  std::size_t count = 0;  ///< Elements in a block.
  portable::Arithmetic arithmetic;
  int root = 0;
  CollectiveMethod method = CollectiveMethod::library;
  comm::CollectiveOptions options;
  CallForm form = CallForm::blocking;
  std::size_t buffer_sets = 1;  ///< Calls take them in turn.
  bool in_place = false;
  std::size_t stride = 1;

  /// Takes one of method_names().
  void set_method(std::string_view name);

  [[nodiscard]] std::size_t block_bytes() const {
    return count * portable::size_of(arithmetic.number);
  }
  /// The blocks in the larger of the input and the output, whose size is the collective's.
  [[nodiscard]] std::size_t blocks(int ranks) const {
    return std::max(input_blocks(collective, ranks), output_blocks(collective, ranks));
  }
  /// This case with the most elements that fit in that size.
  [[nodiscard]] CollectiveCase sized(std::size_t bytes, int ranks) const;
  /// What turns size over time into the traffic on a rank's link, as nccl-tests define it.
  [[nodiscard]] double bus_factor(int ranks) const;
  /// An upper bound on the memory that a rank needs where kernels run, and on the host.
  [[nodiscard]] double device_bytes(int ranks) const;
  [[nodiscard]] double host_bytes(int ranks) const;
};

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

/// Types and reductions go by their names in nccl-tests.
inline constexpr auto type_names = std::to_array<Named<portable::Number>>({
    {"int8", portable::Number::int8},
    {"uint8", portable::Number::uint8},
    {"int16", portable::Number::int16},
    {"uint16", portable::Number::uint16},
    {"int32", portable::Number::int32},
    {"uint32", portable::Number::uint32},
    {"int64", portable::Number::int64},
    {"uint64", portable::Number::uint64},
    {"float", portable::Number::float32},
    {"double", portable::Number::float64},
});

inline constexpr auto op_names = std::to_array<Named<comm::Reduction>>({
    {"sum", comm::Sum{}},
    {"prod", comm::Product{}},
    {"min", comm::Min{}},
    {"max", comm::Max{}},
});

inline constexpr auto form_names = std::to_array<Named<CallForm>>({
    {"blocking", CallForm::blocking},
    {"varying", CallForm::blocking},
    {"request", CallForm::request},
    {"plan", CallForm::plan},
});

/// Also takes other spellings, such as all_reduce and reduce-scatter. Throws InputError.
comm::Collective collective_named(std::string_view name);

std::vector<Named<comm::Algorithm>> algorithm_names(comm::Collective collective);
std::vector<Named<comm::CollectiveTransport>> transport_names();

/// "auto", "mpi", for broadcast "mpi_device", and the collective's algorithms.
std::vector<std::string> method_names(comm::Collective collective);

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The place of `name` among `names`. Throws InputError, saying that it is no `what`.
std::size_t find_name(const std::vector<std::string>& names, std::string_view name,
                      std::string_view what);

template <class Table>
auto value_named(const Table& table, std::string_view name, std::string_view what) {
  return table[find_name(names_in(table), name, what)].value;
}

}  // namespace portolan::bench
