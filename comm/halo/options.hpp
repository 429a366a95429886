#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace portolan::comm {

enum class Neighbours {
  faces,  ///< 2N neighbours: ghost edges and corners are left alone
  all,    ///< faces, edges and corners
};

/// How ghosts reach a peer. docs/transports.md describes each.
enum class HaloMethod {
  automatic,    ///< the fastest of those that work here
  self,         ///< a direct copy, which a rank that is its own neighbour always uses
  shared,       ///< slots in node-shared host memory
  single_copy,  ///< straight from the peer's SharedField
  ipc,          ///< slots in device memory, mapped by CUDA IPC
  persistent,   ///< persistent sends and receives of host buffers
  staged,       ///< the same, packed on the device and copied to pinned memory
  device_mpi,   ///< the same, with device pointers handed to a GPU-aware MPI
  post_start,   ///< MPI_Put between post/start and complete/wait
  fence,        ///< MPI_Put between fences
};

/// Every method that can be asked for.
inline constexpr std::array halo_methods{
    HaloMethod::automatic,  HaloMethod::shared,     HaloMethod::single_copy,
    HaloMethod::ipc,        HaloMethod::persistent, HaloMethod::staged,
    HaloMethod::device_mpi, HaloMethod::post_start, HaloMethod::fence};

/// The enumerator's name, except that `automatic` is "auto".
std::string_view name(HaloMethod method);

/// Thrown on every rank when a method that was asked for cannot run here. It says why.
class MethodUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The most fields in one exchange. Components do not count.
inline constexpr std::size_t max_halo_fields = 64;

/// Layers of ghost cells on both sides of each dimension: one number for all, or one for each.
template <std::size_t N>
struct Width {
  Width(int everywhere) { cells.fill(everywhere); }
  Width(const std::array<int, N>& each) : cells{each} {}
  template <std::integral... Int>
    requires(N > 1 && sizeof...(Int) == N)
  Width(Int... each) : cells{static_cast<int>(each)...} {}

  std::array<int, N> cells{};
};

template <std::size_t N>
struct HaloOptions {
  Width<N> width = 1;
  Neighbours neighbours = Neighbours::all;
  /// Peers that the method cannot reach, such as those on other nodes, get the automatic choice.
  HaloMethod method = HaloMethod::automatic;
};

/// How one peer is reached.
struct Route {
  int rank = 0;
  HaloMethod method = HaloMethod::self;
  std::size_t bytes = 0;  ///< in each direction, in one exchange
};

/// A method that a plan considered.
struct Trial {
  HaloMethod method = HaloMethod::automatic;
  double seconds = 0;   ///< of an exchange on the slowest rank; 0 if refused or without a rival
  std::string refusal;  ///< why it cannot run here; empty if it can
};

}  // namespace portolan::comm
