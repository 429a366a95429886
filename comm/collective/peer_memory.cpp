#include <portolan/comm/collective/peer_memory.hpp>

#include <cerrno>
#include <cstdint>
#include <random>
#include <system_error>

#include <sys/uio.h>
#include <unistd.h>

namespace portolan::comm::collective {
namespace {

/// Copies `bytes` between this process and another, by process_vm_readv or process_vm_writev.
template <auto Call>
bool transfer(int process, const void* here, const void* there, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const auto rest = [&](const void* start) {
      return iovec{static_cast<std::byte*>(const_cast<void*>(start)) + done, bytes - done};
    };
    const iovec local = rest(here);
    const iovec remote = rest(there);
    const ssize_t copied = Call(process, &local, 1, &remote, 1, 0);
    if (copied <= 0) return false;
    done += static_cast<std::size_t>(copied);
  }
  return true;
}

}  // namespace

std::optional<PeerMemory> PeerMemory::probe(MPI_Comm node) {
  // In another pid namespace an id may name some other process, which the token shows up.
  struct Card {
    int process;
    std::uint32_t token;
    const void* address;
  };
  Card mine{getpid(), std::random_device{}(), nullptr};
  mine.address = &mine.token;

  std::vector<int> processes;
  bool works = true;
  for (const Card& card : all_gather(node, mine)) {
    std::uint32_t token = ~card.token;
    works = works && transfer<process_vm_readv>(card.process, &token, card.address, sizeof token) &&
            token == card.token &&
            transfer<process_vm_writev>(card.process, &token, card.address, sizeof token);
    processes.push_back(card.process);
  }
  if (!all_of(node, works)) return std::nullopt;
  return PeerMemory{std::move(processes)};
}

void PeerMemory::read(int peer, std::byte* to, const std::byte* from, std::size_t bytes) const {
  if (!transfer<process_vm_readv>(processes_[peer], to, from, bytes)) {
    throw std::system_error{errno, std::generic_category(), "reading another rank's View"};
  }
}

void PeerMemory::write(int peer, std::byte* to, const std::byte* from, std::size_t bytes) const {
  if (!transfer<process_vm_writev>(processes_[peer], from, to, bytes)) {
    throw std::system_error{errno, std::generic_category(), "writing another rank's output"};
  }
}

}  // namespace portolan::comm::collective
