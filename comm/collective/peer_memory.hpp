#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <portolan/comm/core/mpi.hpp>

namespace portolan::comm::collective {

/// Reads and writes the private memory of other ranks on the node in a single copy, through the
/// kernel.
class PeerMemory {
 public:
  /// `processes` holds the process id of each rank in the node.
  explicit PeerMemory(std::vector<int> processes) : processes_{std::move(processes)} {}

  /// Collective over `node`. Tries it between all ranks; the caller gets nothing where it fails,
  /// as it does in many containers.
  static std::optional<PeerMemory> probe(MPI_Comm node);

  /// These throw std::system_error on failure.
  void read(int peer, std::byte* to, const std::byte* from, std::size_t bytes) const;
  void write(int peer, std::byte* to, const std::byte* from, std::size_t bytes) const;

 private:
  std::vector<int> processes_;
};

}  // namespace portolan::comm::collective
