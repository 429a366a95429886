// The executor and its flag protocol with threads for ranks, so that ThreadSanitizer sees all of
// them. It runs on rings so small that they lap every other round.

#include <cstring>
#include <deque>
#include <thread>

#include <gtest/gtest.h>

#include <portolan/comm/collective/push.hpp>

#include "reference.hpp"

namespace portolan::comm::collective {
namespace {

using test::Bytes;
using test::Problem;

/// Plain loads and stores, which ThreadSanitizer can follow. Like a GPU, it may put them off.
class PlainFolds final : public portable::FoldRunner {
 public:
  using FoldRunner::FoldRunner;

  void run(const portable::Fold& fold) override {
    queue_.push_back(fold);
    if (!queues()) finish();
  }

  void finish() override {
    for (const portable::Fold& fold : std::exchange(queue_, {})) {
      Bytes result(fold.sources[0], fold.sources[0] + fold.bytes);
      for (int i = 1; i < fold.source_count; ++i) {
        test::accumulate(fold.arithmetic, result.data(), fold.sources[i], fold.bytes);
      }
      for (int i = 0; i < fold.target_count; ++i) {
        std::memcpy(fold.targets[i], result.data(), fold.bytes);
      }
    }
  }

 private:
  std::vector<portable::Fold> queue_;
};

void solve(Executor& executor, const Problem& problem, int rank, std::size_t chunk_bytes,
           std::mt19937& own) {
  std::vector<transport::Seat> seats(problem.ranks);
  for (int r = 0; r < problem.ranks; ++r) seats[r] = {0, r};
  const Program program =
      compile(generate({problem.collective, problem.algorithm, problem.ranks, problem.root}), rank,
              seats, InputAccess::through_ring);
  const Job job{&program,
                {problem.block_bytes(), static_cast<std::size_t>(program.pieces),
                 std::min(chunk_bytes, executor.longest_slice(program))},
                problem.arithmetic};
  const Bytes input = problem.input(rank);
  const Bytes expected = problem.output(rank);
  Bytes output(expected.size());
  executor.begin(job, input.data(), output.data(), nullptr);
  while (!executor.advance()) std::this_thread::yield();
  EXPECT_TRUE(output == expected) << problem << ", rank " << rank;
  if (own() % 32 == 0) std::this_thread::sleep_for(std::chrono::microseconds{own() % 500});
}

/// Each rank's View for a push, which here is plain memory that the root can reach.
using Outputs = std::vector<Bytes>;

/// Without kept mappings it is refused, since host memory cannot be exported.
void push(Executor& executor, portable::FoldRunner& folds, Outputs& outputs, int root, int trial) {
  const int rank = executor.rings().me();
  Bytes& mine = outputs[rank];
  const auto value_of = [&](int owner) { return static_cast<std::byte>(trial + owner); };
  std::ranges::fill(mine, value_of(rank));
  const Array array{mine.data(), 1, {mine.size()}, {1}};
  Operation operation{{Collective::broadcast, root, 1, {}, true, array, array},
                      rank,
                      static_cast<int>(outputs.size())};
  operation.keeps_mappings = trial % 3 != 0;
  for (Bytes& other : outputs) {
    if (&other != &mine) operation.mappings.push_back({portable::arch::no_block(), other.data()});
  }
  Push push{operation, mine.data(), mine.data(), executor.rings(), folds};
  Push::Progress progress{};
  while ((progress = push.advance()) == Push::Progress::waiting) std::this_thread::yield();
  EXPECT_EQ(progress == Push::Progress::done, operation.keeps_mappings);
  EXPECT_TRUE(mine == Bytes(mine.size(), value_of(operation.keeps_mappings ? root : rank)));
}

void run_ranks(int ranks, int trials, bool queues) {
  const std::size_t capacity = 512 * static_cast<std::size_t>(ranks);
  std::vector<RingControl> controls(ranks);
  std::vector<Bytes> slots(ranks, Bytes(capacity));
  std::vector<RingControl*> control_addresses;
  std::vector<std::byte*> slot_addresses;
  for (int rank = 0; rank < ranks; ++rank) {
    control_addresses.push_back(&controls[rank]);
    slot_addresses.push_back(slots[rank].data());
  }
  Outputs outputs(ranks, Bytes(100));
  std::deque<std::jthread> threads;
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      PlainFolds folds{queues};
      Executor executor{
          {control_addresses, slot_addresses, capacity, rank}, folds, MPI_COMM_NULL, nullptr};
      std::mt19937 shared{static_cast<unsigned>(ranks)};
      std::mt19937 own{static_cast<unsigned>(rank)};
      for (int trial = 0; trial < trials; ++trial) {
        const Problem problem{shared, ranks, 300};
        const std::size_t chunk_bytes = Slicing::grain << shared() % 6;
        if (trial % 4 == 0) push(executor, folds, outputs, problem.root, trial);
        if (problem.count == 0) continue;
        solve(executor, problem, rank, chunk_bytes, own);
      }
    });
  }
}

TEST(FlagProtocol, OrdersEveryAccess) {
  for (const int ranks : {2, 3, 5}) run_ranks(ranks, 400, false);
}

TEST(FlagProtocol, WaitsForFoldsThatAreQueued) { run_ranks(4, 200, true); }

TEST(FlagProtocol, ReducesMoreTermsThanOneFoldTakes) {
  run_ranks(portable::Fold::max_sources + 3, 25, false);
}

}  // namespace
}  // namespace portolan::comm::collective
