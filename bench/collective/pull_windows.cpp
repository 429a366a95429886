#include <deque>

#include <portolan/bench/collective/pull.hpp>
#include <portolan/comm/window/epoch.hpp>

namespace portolan::bench {
namespace {

class WindowBuffer final : public PullBuffer {
 public:
  /// A window for each context, all over memory of its own.
  WindowBuffer(MPI_Comm comm, std::size_t bytes, int contexts) : memory_(bytes) {
    for (int context = 0; context < contexts; ++context) {
      open(comm, {comm::Flavour::create, bytes, memory_.data()});
    }
  }
  /// One window, over memory from MPI.
  WindowBuffer(MPI_Comm comm, std::size_t bytes) { open(comm, {comm::Flavour::allocate, bytes}); }

  std::span<std::byte> local() override { return windows_.front().local(); }

  void publish() override {
    for (const comm::LockAllEpoch& epoch : epochs_) epoch.sync();
  }

  void get(int context, std::span<std::byte> part, int root) override {
    epoch(context).get(part, {root, static_cast<std::size_t>(part.data() - local().data())});
  }

  void complete(int context, int root) override { epoch(context).flush_local(root); }

 private:
  void open(MPI_Comm comm, const comm::WindowOptions& options) {
    epochs_.emplace_back(windows_.emplace_back(comm, options), comm::Check::skip);
  }
  const comm::LockAllEpoch& epoch(int context) { return epochs_[epochs_.size() > 1 ? context : 0]; }

  std::vector<std::byte> memory_;
  std::deque<comm::Window> windows_;
  std::deque<comm::LockAllEpoch> epochs_;
};

}  // namespace

std::unique_ptr<PullBuffer> make_window_buffer(State& state, std::size_t bytes, int contexts) {
  try {
    state.detail("contexts", std::string{"a window each"});
    return std::make_unique<WindowBuffer>(state.comm(), bytes, contexts);
  } catch (const comm::WindowError& error) {
    state.detail("contexts", std::string{"one window, since "} + error.what());
    return std::make_unique<WindowBuffer>(state.comm(), bytes);
  }
}

}  // namespace portolan::bench
