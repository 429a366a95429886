#pragma once
// The kernel behind a Fold, on the host and on the device.

#include <portolan/portable/arch/kokkos.hpp>
#include <portolan/portable/fold.hpp>

namespace portolan::portable {

/// Folds host memory, with the host's threads if `parallel` and the fold is long enough.
class HostFolds final : public FoldRunner {
 public:
  explicit HostFolds(bool parallel) : FoldRunner{false}, parallel_{parallel} {}
  void run(const Fold& fold) override;

 private:
  bool parallel_;
};

/// Queues folds on an instance of the default execution space.
class DeviceFolds final : public FoldRunner {
 public:
  explicit DeviceFolds(const Space& space) : FoldRunner{true}, space_{space} {}
  void run(const Fold& fold) override;
  void finish() override;

 private:
  Space space_;
};

}  // namespace portolan::portable
