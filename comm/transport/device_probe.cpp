// What an MPI library says of its GPU support can be wrong either way, so this tries it, behind a
// decoy that keeps one without support from crashing.
#include <portolan/comm/transport/device_probe.hpp>

#include <cstdint>
#include <vector>

#include <portolan/comm/transport/buffer.hpp>
#include <portolan/portable/arch/decoy.hpp>
#include <portolan/portable/arch/runtime.hpp>

namespace portolan::comm::transport {
namespace {

namespace arch = portable::arch;

constexpr std::size_t block_bytes = arch::Decoy::page_bytes;
constexpr std::size_t half = block_bytes / 2;

// The ring crosses every kind of link: within nodes and between them.
bool passes_round_ring(MPI_Comm comm, std::byte* device, int bytes) {
  const int me = rank_of(comm);
  const int size = size_of(comm);
  const int from = (me + size - 1) % size;
  const auto message = [&](int rank) {
    return std::vector<std::uint8_t>(bytes, static_cast<std::uint8_t>(1 + rank % 255));
  };
  std::vector<std::uint8_t> arrived(bytes);
  arch::copy_now(device, message(me).data(), bytes);
  arch::copy_now(device + half, arrived.data(), bytes);
  const int code = MPI_Sendrecv(device, bytes, MPI_BYTE, (me + 1) % size, 0, device + half, bytes,
                                MPI_BYTE, from, 0, comm, MPI_STATUS_IGNORE);
  arch::copy_now(arrived.data(), device + half, bytes);
  return all_of(comm, code == MPI_SUCCESS && arrived == message(from));
}

}  // namespace

bool probe_device_pointers(MPI_Comm comm) {
  if (!arch::needs_gpu()) return false;
  const OwnedComm ring = OwnedComm::duplicate(comm);
  const arch::Block device = arch::allocate_device(block_bytes);
  const arch::Decoy decoy{device.get(), block_bytes};
  // Short and long messages take different protocols.
  return all_of(ring.get(), static_cast<bool>(decoy)) &&
         passes_round_ring(ring.get(), device.get(), 8) &&
         passes_round_ring(ring.get(), device.get(), 256 << 10);
}

}  // namespace portolan::comm::transport
