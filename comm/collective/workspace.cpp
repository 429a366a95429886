#include <portolan/comm/collective/workspace.hpp>

#include <algorithm>
#include <array>
#include <span>

#include <unistd.h>

#include <portolan/portable/arch/device.hpp>
#include <portolan/portable/arch/shared_lines.hpp>

namespace portolan::comm::collective {
namespace {

using transport::Place;

/// A rank's ring of slots, in the order in which they are tried. The first is only for several
/// nodes, where a round must be long enough to make up for its messages' latency.
constexpr std::array<std::size_t, 3> host_capacities{4 << 20, 1 << 20, 256 << 10};
constexpr std::array<std::size_t, 2> device_capacities{64 << 20, 8 << 20};

/// A rank's shared host memory starts with the control of its host ring, then of any device ring.
constexpr std::size_t control_bytes =
    transport::round_up((portable::arch::on_gpu ? 2 : 1) * sizeof(RingControl), 4096);

/// Collective. Threads that outnumber the cores would hold each other up at every fold.
bool have_cores_for_threads(const Communicator& world) {
  const long threads = Kokkos::DefaultHostExecutionSpace{}.concurrency();
  const transport::Topology& topology = world.topology();
  return all_of(world.mpi(), threads > 1 && !topology.crowded() &&
                                 threads * topology.node_size() <= sysconf(_SC_NPROCESSORS_ONLN));
}

/// Collective.
bool any_gpu_is_shared(const Communicator& world) {
  const auto gpu = portable::arch::current_gpu();
  if (!gpu) return false;
  const auto identities = all_gather_text(world.topology().node_comm(), gpu->identity);
  return !all_of(world.mpi(), std::ranges::count(identities, gpu->identity) == 1);
}

/// Collective. Puts in `segment` the first that every node gets, and returns its capacity, or 0.
std::size_t share_first(const Communicator& world, Place place, std::size_t extra_bytes,
                        std::span<const std::size_t> capacities, transport::Segment& segment) {
  for (const std::size_t capacity : capacities) {
    segment = world.share_everywhere(place, extra_bytes + capacity);
    if (segment) return capacity;
  }
  return 0;
}

/// Takes the page faults on the other ranks' parts now, and not one by one in the first calls.
void map_pages(const transport::Segment& segment, int parts, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  for (int part = 0; part < parts; ++part) {
    const volatile std::byte* start = segment.part(part);
    for (std::size_t at = 0; at < bytes; at += page) [[maybe_unused]]
      const std::byte touched = start[at];
  }
}

/// The address `offset` bytes into each rank's part.
template <class T>
std::vector<T*> in_each_part(const transport::Segment& segment, int parts, std::size_t offset) {
  std::vector<T*> addresses(parts);
  for (int i = 0; i < parts; ++i) addresses[i] = reinterpret_cast<T*>(segment.part(i) + offset);
  return addresses;
}

}  // namespace

Workspace::Workspace(const Communicator& world)
    : setting_{.ranks = world.size(),
               .nodes = world.topology().nodes(),
               .shared_gpu = any_gpu_is_shared(world),
               .threads = have_cores_for_threads(world),
               .crowded = !all_of(world.mpi(), !world.topology().crowded())},
      host_folds_{setting_.threads},
      device_folds_{world.space()} {
  const transport::Topology& topology = world.topology();
  for (int rank = 0; rank < world.size(); ++rank) {
    seats_.push_back(topology.seat(rank));
    lone_seats_.push_back({rank, topology.seat(rank).rank_in_node});
  }
  const auto wanted = std::span{host_capacities}.subspan(topology.nodes() > 1 ? 0 : 1);
  if (const std::size_t capacity =
          share_first(world, Place::host, control_bytes, wanted, host_memory_)) {
    map_pages(host_memory_, topology.node_size(), control_bytes + capacity);
    peers_ = PeerMemory::probe(topology.node_comm());
    setting_.single_copy = all_of(world.mpi(), peers_.has_value());
    setting_.quick_rings = all_of(world.mpi(), portable::arch::memcpy_takes_lines_quickly());
    const int parts = topology.node_size();
    host_ = std::make_unique<Executor>(
        Rings{in_each_part<RingControl>(host_memory_, parts, 0),
              in_each_part<std::byte>(host_memory_, parts, control_bytes), capacity,
              topology.seat().rank_in_node},
        host_folds_, world.mpi(), peers_ ? &*peers_ : nullptr);
    return;
  }
  setting_.nodes = world.size();
  setting_.shared_memory = setting_.device_ipc = false;
  for (transport::Seat& seat : lone_seats_) seat.rank_in_node = 0;
  seats_ = lone_seats_;
  private_memory_ = {Place::host, control_bytes + host_capacities.front()};
  host_ = std::make_unique<Executor>(Rings{{new (private_memory_.data()) RingControl{}},
                                           {private_memory_.data() + control_bytes},
                                           host_capacities.front(),
                                           0},
                                     host_folds_, world.mpi(), nullptr);
}

void Workspace::try_device(const Communicator& world) {
  const std::size_t capacity =
      share_first(world, Place::device, 0, device_capacities, device_memory_);
  setting_.device_ipc = capacity > 0;
  if (!setting_.device_ipc) return;
  const int parts = world.topology().node_size();
  device_ = std::make_unique<Executor>(
      Rings{in_each_part<RingControl>(host_memory_, parts, sizeof(RingControl)),
            in_each_part<std::byte>(device_memory_, parts, 0), capacity,
            world.topology().seat().rank_in_node},
      device_folds_, world.mpi(), nullptr);
}

}  // namespace portolan::comm::collective
