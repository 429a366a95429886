// pull_broadcast_shmem [AXIS=V1,V2]... [FILE.json]: collective/pull_broadcast over OpenSHMEM.
//
// It is a program of its own because OpenSHMEM needs settings before MPI starts, and ends MPI too.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include <shmem.h>

#include <portolan/bench/cli/result_table.hpp>
#include <portolan/bench/collective/pull.hpp>
#include <portolan/bench/harness/guard.hpp>
#include <portolan/bench/harness/launcher.hpp>
#include <portolan/bench/harness/runner.hpp>
#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {
namespace {

class SymmetricBuffer final : public PullBuffer {
 public:
  /// A private context belongs to the thread that makes it.
  SymmetricBuffer(std::size_t bytes, int contexts)
      : memory_{static_cast<std::byte*>(shmem_malloc(bytes))}, bytes_{bytes}, contexts_(contexts) {
    on_each_thread_in_turn([](shmem_ctx_t& context) {
      if (shmem_ctx_create(SHMEM_CTX_PRIVATE, &context) != 0) context = nullptr;
    });
  }

  ~SymmetricBuffer() override {
    on_each_thread_in_turn([](shmem_ctx_t& context) {
      if (context != nullptr) shmem_ctx_destroy(context);
    });
    if (memory_ != nullptr && comm::may_free_collectively()) shmem_free(memory_);
  }

  [[nodiscard]] bool has_contexts() const { return std::ranges::count(contexts_, nullptr) == 0; }
  std::span<std::byte> local() override { return {memory_, memory_ != nullptr ? bytes_ : 0}; }
  void publish() override { shmem_quiet(); }

  void get(int context, std::span<std::byte> part, int root) override {
    shmem_ctx_getmem_nbi(contexts_[context], part.data(), part.data(), part.size(), root);
  }

  void complete(int context, int /*root*/) override { shmem_ctx_quiet(contexts_[context]); }

 private:
  void on_each_thread_in_turn(void (*work)(shmem_ctx_t&)) {
    std::mutex turn;
    portable::arch::on_each_host_thread(static_cast<int>(contexts_.size()), [&](int thread) {
      const std::scoped_lock lock{turn};
      work(contexts_[thread]);
    });
  }

  std::byte* memory_;
  std::size_t bytes_;
  std::vector<shmem_ctx_t> contexts_;
};

std::unique_ptr<PullBuffer> make_symmetric_buffer(State& state, std::size_t bytes, int contexts) {
  auto buffer = std::make_unique<SymmetricBuffer>(bytes, contexts);
  std::optional<std::string> lack;
  if (!buffer->has_contexts()) lack = "OpenSHMEM has too few contexts for these threads";
  if (buffer->local().empty()) lack = "the symmetric heap is too small; raise SHMEM_SYMMETRIC_SIZE";
  lack = comm::first_message(state.comm(), lack);
  if (lack) buffer.reset();
  state.skip_if_any(lack);
  return buffer;
}

ExitStatus run_program(int argc, char** argv) {
  undo_default_binding(argv);
  RunOptions options{.command = "pull_broadcast_shmem"};
  std::vector<std::string> axes;
  for (const std::string& word : std::vector<std::string>{argv + 1, argv + argc}) {
    (options.command += ' ') += word;
    if (word.ends_with(".json")) {
      options.output = word;
    } else if (word.find('=') != std::string::npos) {
      axes.push_back(word);
    } else {
      throw InputError{
          "usage: mpirun -n RANKS pull_broadcast_shmem [AXIS=V1,V2]... [FILE.json]\n"
          "The axes are bytes, chunk, threads and root."};
    }
  }
  const Benchmark benchmark = pull_broadcast("shmem", make_symmetric_buffer);
  const std::vector<Selection> selections = select({&benchmark}, axes);
  options.on_benchmark = [](const Benchmark& done, std::span<const Result> results) {
    fmt::print("{}\n", result_table(done, results));
    std::fflush(stdout);
  };

  // Open MPI's memory hooks clash with those of UCX at exit. The user's own settings come first.
  setenv("OMPI_MCA_memory", "^patcher", 0);
  setenv("SHMEM_SYMMETRIC_SIZE", "272M", 0);
  Session session{MpiThreads::multiple};
  int level = 0;
  if (shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level) != 0 || level != SHMEM_THREAD_MULTIPLE) {
    throw std::runtime_error{"OpenSHMEM does not start with SHMEM_THREAD_MULTIPLE"};
  }
  const std::unique_ptr<Session, void (*)(Session*)> ends_shmem{&session,
                                                                [](Session*) { shmem_finalize(); }};
  return run_selections(session, selections, options);
}

}  // namespace
}  // namespace portolan::bench

int main(int argc, char** argv) {
  return portolan::bench::guarded(portolan::bench::run_program, argc, argv);
}
