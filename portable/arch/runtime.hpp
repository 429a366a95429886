#pragma once
// Starting and stopping the back end. This header needs no Kokkos, so that plain C++ can use it.

#include <optional>
#include <string>

namespace portolan::portable::arch {

/// The number of GPUs that this process can use; 0 in a build for CPUs.
int gpu_count();

/// Whether this build runs its kernels on a GPU.
bool needs_gpu();

/// What the GPU's runtime says if this build needs a GPU and cannot use one.
std::optional<std::string> why_no_gpu();

/// Starts the driver on GPU number `index`, modulo their count. Without GPUs it does nothing.
void open_gpu(int index);

/// Keeps Kokkos running for its lifetime.
class Runtime {
 public:
  Runtime(int threads, int device);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

/// Waits for all kernels on the default execution space instance.
void fence_default_space();

}  // namespace portolan::portable::arch
