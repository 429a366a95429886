#pragma once
// The host threads that run kernels. This header needs no Kokkos.

#include <functional>
#include <vector>

namespace portolan::portable::arch {

/// Whether kernels run on several host threads in this build.
bool has_host_threads();

/// The logical CPUs in OMP_PLACES. Given places, the OpenMP runtime binds the main thread to the
/// first of them before `main`, so that thread's mask no longer says what the process may use.
std::vector<int> host_thread_places();

/// Calls `work(index)` once on each of the `threads` threads that run kernels.
void on_each_host_thread(int threads, const std::function<void(int)>& work);

}  // namespace portolan::portable::arch
