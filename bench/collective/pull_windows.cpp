#include <deque>

#include <portolan/bench/collective/pull.hpp>
#include <portolan/comm/window/epoch.hpp>

namespace portolan::bench {
namespace {

class WindowBuffer final : public PullBuffer {
 public:
  WindowBuffer(MPI_Comm comm, std::size_t bytes, int contexts) : memory_(bytes) {
    for (int context = 0; context < contexts; ++context) {
      windows_.emplace_back(comm,
                            comm::WindowOptions{comm::Flavour::create, bytes, memory_.data()});
    }
    for (const comm::Window& window : windows_) epochs_.emplace_back(window, comm::Check::skip);
  }

  std::span<std::byte> local() override { return memory_; }

  void publish() override {
    for (const comm::LockAllEpoch& epoch : epochs_) epoch.sync();
  }

  void get(int context, std::span<std::byte> part, int root) override {
    epochs_[context].get(part, {root, static_cast<std::size_t>(part.data() - memory_.data())});
  }

  void complete(int context, int root) override { epochs_[context].flush_local(root); }

 private:
  std::vector<std::byte> memory_;
  std::deque<comm::Window> windows_;
  std::deque<comm::LockAllEpoch> epochs_;
};

}  // namespace

std::unique_ptr<PullBuffer> make_window_buffer(const State& state, std::size_t bytes,
                                               int contexts) {
  try {
    return std::make_unique<WindowBuffer>(state.comm(), bytes, contexts);
  } catch (const comm::WindowError& error) {
    state.skip_if(true, error.what());
    throw;
  }
}

}  // namespace portolan::bench
