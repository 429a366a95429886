#pragma once
// The pull broadcast, in which every rank gets the data from the root's memory.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include <portolan/bench/harness/benchmark.hpp>

namespace portolan::bench {

/// A buffer on every rank that other ranks can read one-sidedly, through several contexts.
/// Constructing and destroying one are collective.
class PullBuffer {
 public:
  PullBuffer() = default;
  PullBuffer(const PullBuffer&) = delete;
  PullBuffer& operator=(const PullBuffer&) = delete;
  virtual ~PullBuffer() = default;

  [[nodiscard]] virtual std::span<std::byte> local() = 0;
  /// Makes the caller's stores visible to gets that follow the next barrier.
  virtual void publish() = 0;
  /// Starts to fill `part` of local() from the same part on `root`. Threads may call this and
  /// `complete` at once, each on a context of its own.
  virtual void get(int context, std::span<std::byte> part, int root) = 0;
  virtual void complete(int context, int root) = 0;
};

/// Collective. Skips the benchmark if it cannot make the buffer.
using MakePullBuffer =
    std::function<std::unique_ptr<PullBuffer>(State&, std::size_t bytes, int contexts)>;

/// `collective/pull_broadcast`, over the one-sided library that `method` names.
Benchmark pull_broadcast(const std::string& method, MakePullBuffer make);

/// Over MPI, where a context is a window of its own on the one buffer. Where MPI refuses that,
/// all threads share one window, and the detail `contexts` says so.
std::unique_ptr<PullBuffer> make_window_buffer(State& state, std::size_t bytes, int contexts);

}  // namespace portolan::bench
