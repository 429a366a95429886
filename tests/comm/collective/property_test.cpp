// Random collectives over every transport and layout of nodes, against the serial reference.

#include <cstdlib>
#include <deque>

#include "trial.hpp"

namespace portolan::comm {
namespace {

/// PORTOLAN_TRIALS asks for more of them, or fewer.
int trials(int usual) {
  const char* asked = std::getenv("PORTOLAN_TRIALS");
  return asked != nullptr ? std::stoi(asked) : usual;
}

/// Calls follow each other with no barrier, and up to three are unfinished at a time.
void run_trials(const CommunicatorOptions& options, int count, std::size_t most_elements) {
  const Communicator world{MPI_COMM_WORLD, {}, options};
  std::mt19937 shared{static_cast<unsigned>(most_elements + world.size())};
  std::mt19937 own{static_cast<unsigned>(world.rank())};
  std::deque<CollectiveTrial> unfinished;
  for (int i = 0; i < count; ++i) {
    unfinished.emplace_back(world, shared, own, most_elements);
    if (own() % 4 == 0) {
      unfinished.back().finish();
      unfinished.pop_back();
    } else if (unfinished.size() == 3) {
      unfinished.front().finish();
      unfinished.pop_front();
    }
  }
  for (CollectiveTrial& trial : unfinished) trial.finish();
}

TEST(CollectiveProperties, ShortBlocks) { run_trials({}, trials(1000), 1000); }

TEST(CollectiveProperties, BlocksLongerThanTheRings) {
  run_trials({}, trials(3000) / 100, 1 << 18);
}

TEST(CollectiveProperties, UnevenNodes) {
  const int rank = rank_of(MPI_COMM_WORLD);
  run_trials({.sharing_group = rank % 2}, trials(300), 2000);
  run_trials({.sharing_group = rank < 3 ? 0 : rank}, trials(300), 3000);
}

TEST(CollectiveProperties, LittleSharedMemory) {
  const std::size_t ranks = size_of(MPI_COMM_WORLD);
  run_trials({.shared_memory_limit = ranks * (600 << 10), .device_ipc_limit = 0}, trials(100),
             1 << 15);
}

TEST(CollectiveProperties, NoSharedMemoryOnOneNode) {
  CommunicatorOptions options{.sharing_group = rank_of(MPI_COMM_WORLD) / 3};
  if (options.sharing_group == 0) options.shared_memory_limit = 0;
  run_trials(options, trials(200), 2000);
}

}  // namespace
}  // namespace portolan::comm
