#include <portolan/bench/collective/pull.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <vector>

#include <fmt/core.h>

#include <portolan/comm/core/mpi.hpp>
#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {
namespace {

using Word = std::uint64_t;

Word word_at(std::size_t index, Word round) { return (index + 1) * 0x9e3779b97f4a7c15 + round; }

/// Threads take the chunks in turn, and each waits only for its own.
void pull_in_chunks(PullBuffer& buffer, int root, int threads, std::size_t chunk_bytes) {
  const std::span<std::byte> all = buffer.local();
  std::vector<std::exception_ptr> errors(threads);
  portable::arch::on_each_host_thread(threads, [&](int thread) {
    try {
      for (std::size_t at = thread * chunk_bytes; at < all.size(); at += threads * chunk_bytes) {
        buffer.get(thread, all.subspan(at, std::min(chunk_bytes, all.size() - at)), root);
      }
      buffer.complete(thread, root);
    } catch (...) {
      errors[thread] = std::current_exception();  // none may leave a parallel region
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

void measure_pull(State& state, const MakePullBuffer& make) {
  const std::size_t count = state.get<std::size_t>("bytes") / sizeof(Word);
  const std::size_t chunk_bytes = state.get<std::size_t>("chunk") * sizeof(Word);
  const int root = state.get<int>("root");
  const int threads = state.get<int>("threads");
  state.skip_if(root >= state.ranks(),
                fmt::format("root {} is not one of the {} ranks", root, state.ranks()));
  state.skip_if(threads > 1 && !portable::arch::has_host_threads(),
                "several threads need the openmp preset");
  state.needs({.host = static_cast<double>(count * sizeof(Word))});
  const auto buffer = make(state, count * sizeof(Word), threads);
  auto* words = reinterpret_cast<Word*>(buffer->local().data());
  std::fill_n(words, count, 0);

  Word round = 0;
  const auto measure = [&](const auto& pull) {
    state.measure_rounds([&](Stopwatch& watch) {
      ++round;
      if (state.rank() == root) {
        for (std::size_t i = 0; i < count; ++i) words[i] = word_at(i, round);
      }
      buffer->publish();
      watch.line_up();
      watch.start();
      if (state.rank() != root) pull();
      watch.stop();
      PORTOLAN_MPI(MPI_Barrier, state.comm());
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < count; ++i) wrong += words[i] != word_at(i, round) ? 1 : 0;
      state.verify(wrong);
    });
    return state.seconds();
  };
  const double single = measure([&] {
    buffer->get(0, buffer->local(), root);
    buffer->complete(0, root);
  });
  const double multi = measure([&] { pull_in_chunks(*buffer, root, threads, chunk_bytes); });
  state.moves_bytes(static_cast<double>(count * sizeof(Word)));
  state.metric("single_threaded", single * 1e6, "us");
  state.metric("multithreaded", multi * 1e6, "us");
  state.metric("speedup", single / multi, "");
}

std::string fewest_threads(const Machine& machine) {
  const auto fewest = std::ranges::min_element(machine.bindings, {}, &Binding::threads);
  return std::to_string(fewest == machine.bindings.end() ? 1 : fewest->threads);
}

}  // namespace

Benchmark pull_broadcast(const std::string& method, MakePullBuffer make) {
  return {.name = "collective/pull_broadcast",
          .summary = "ranks get the root's host memory, in one get and with threads in chunks",
          .axes = {{.name = "bytes",
                    .help = "in whole 8-byte words",
                    .values = "8:256M",
                    .quick = "8,64K",
                    .min = sizeof(Word)},
                   {.name = "chunk",
                    .help = "the 8-byte words that a thread gets at a time",
                    .values = "512",
                    .min = 1,
                    .max = 1 << 30},
                   {.name = "threads",
                    .help = "on each rank, each with a context of its own",
                    .values = "a rank's threads",
                    .min = 1,
                    .max = 256,
                    .sized = fewest_threads},
                   {.name = "root", .help = "its rank", .values = "0", .max = 1 << 30},
                   {.name = "method",
                    .kind = Axis::Kind::choice,
                    .help = "the one-sided library; pull_broadcast_shmem has OpenSHMEM",
                    .choices = {method}}},
          .run = [make = std::move(make)](State& state) { measure_pull(state, make); },
          .scope = Scope::job,
          .min_ranks = 2,
          .thread_multiple = true};
}

}  // namespace portolan::bench
