#pragma once

#include <portolan/portable/arch/cuda_check.hpp>
#include <portolan/portable/arch/kokkos.hpp>

namespace portolan::portable::arch {

/// An execution space instance whose work is not ordered against that of any other, the default one
/// included. On a CPU it is the default instance. It must outlive its copies of space().
class Instance {
 public:
#ifdef KOKKOS_ENABLE_CUDA
  Instance() {
    PORTOLAN_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
    space_ = Space{stream_};
  }
  ~Instance() {
    space_ = Space{};
    cudaStreamDestroy(stream_);
  }
#else
  Instance() = default;
#endif
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  [[nodiscard]] const Space& space() const { return space_; }

 private:
#ifdef KOKKOS_ENABLE_CUDA
  cudaStream_t stream_ = nullptr;
#endif
  Space space_;
};

}  // namespace portolan::portable::arch
