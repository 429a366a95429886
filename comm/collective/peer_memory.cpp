#include <portolan/comm/collective/peer_memory.hpp>

#include <cerrno>
#include <cstdint>
#include <random>
#include <system_error>

#include <sys/uio.h>
#include <unistd.h>

namespace portolan::comm::collective {
namespace {

bool read_process([[maybe_unused]] int process, [[maybe_unused]] std::byte* to,
                  [[maybe_unused]] const std::byte* from, std::size_t bytes) {
#ifdef __linux__
  while (bytes > 0) {
    const iovec local{to, bytes};
    const iovec remote{const_cast<std::byte*>(from), bytes};
    const ssize_t copied = process_vm_readv(process, &local, 1, &remote, 1, 0);
    if (copied <= 0) return false;
    to += copied;
    from += copied;
    bytes -= static_cast<std::size_t>(copied);
  }
#endif
  return bytes == 0;
}

}  // namespace

std::optional<PeerMemory> PeerMemory::probe(MPI_Comm node) {
  // In another pid namespace an id may name some other process, which the token shows up.
  struct Card {
    int process;
    std::uint32_t token;
    const std::byte* address;
  };
  Card mine{getpid(), std::random_device{}(), nullptr};
  mine.address = reinterpret_cast<const std::byte*>(&mine.token);

  std::vector<int> processes;
  bool works = true;
  for (const Card& card : all_gather(node, mine)) {
    std::uint32_t token = ~card.token;
    works = works &&
            read_process(card.process, reinterpret_cast<std::byte*>(&token), card.address,
                         sizeof token) &&
            token == card.token;
    processes.push_back(card.process);
  }
  if (!all_of(node, works)) return std::nullopt;
  return PeerMemory{std::move(processes)};
}

void PeerMemory::read(int peer, std::byte* to, const std::byte* from, std::size_t bytes) const {
  if (!read_process(processes_[peer], to, from, bytes)) {
    throw std::system_error{errno, std::generic_category(), "reading another rank's input"};
  }
}

}  // namespace portolan::comm::collective
