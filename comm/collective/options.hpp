#pragma once
// The arguments that collectives take besides their Views. This header needs no Kokkos.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <portolan/comm/schedule/generate.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::comm {

/// The rank that a broadcast starts from, or that a reduce ends on.
struct Root {
  explicit constexpr Root(int root) : rank{root} {}
  int rank;
};

using portable::Reduction;

/// `Sum{}` and the others stand for their Reduction wherever one is taken.
template <Reduction Value>
struct ReductionTag {
  constexpr operator Reduction() const { return Value; }
};
using Sum = ReductionTag<Reduction::sum>;
using Product = ReductionTag<Reduction::product>;
using Min = ReductionTag<Reduction::min>;
using Max = ReductionTag<Reduction::max>;

/// How chunks travel within a node. Between nodes, schedules always use MPI messages.
enum class CollectiveTransport : std::uint8_t {
  automatic,
  /// Rings in node-shared memory, or for device Views in device memory that is shared by IPC.
  shared,
  /// The same, but inputs are read straight from their owner's memory. This is for host memory
  /// and collectives that do not reduce. A device broadcast on one node writes straight into
  /// the outputs. Elsewhere it means `shared`.
  single_copy,
  /// MPI messages, as if each rank had a node to itself.
  messages,
  /// Views are copied to pinned host memory and back, and the rest is automatic.
  staged,
  /// No schedule: the MPI library's own collective.
  mpi,
};

/// The defaults pick what is fastest. All ranks must pass the same options.
struct CollectiveOptions {
  std::optional<Algorithm> algorithm;
  /// One that the system refuses gives way to the next best; a plan's choice() shows that.
  CollectiveTransport transport = CollectiveTransport::automatic;
  /// The most of a chunk that moves at a time, or 0. It is cut down to what the rings hold.
  std::size_t chunk_bytes = 0;
  /// The caller's own algorithm. It is checked and compiled on each use, so use it in a plan; it
  /// need not outlive the call that it is passed to.
  const Schedule* schedule = nullptr;

  bool operator==(const CollectiveOptions&) const = default;
};

/// How a collective runs.
struct CollectiveChoice {
  /// Never `automatic` or `staged`.
  CollectiveTransport transport = CollectiveTransport::mpi;
  /// Empty for the MPI library and for the caller's own schedule.
  std::optional<Algorithm> algorithm;
  int shares = 0;  ///< As in ScheduleRequest.
  std::size_t chunk_bytes = 0;
  bool staged = false;  ///< Whether the data passes through pinned host memory.
};

std::string_view name_of(Reduction reduction);
std::string_view name_of(CollectiveTransport transport);

/// Such as "ring over shared in chunks of 32768 bytes".
std::string to_string(const CollectiveChoice& choice);

}  // namespace portolan::comm
