#include <portolan/portable/arch/host_threads.hpp>

#include <portolan/portable/arch/kokkos.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace portolan::portable::arch {

#ifdef KOKKOS_ENABLE_OPENMP
bool has_host_threads() { return !on_gpu; }

std::vector<int> host_thread_places() {
  std::vector<int> cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t known = cpus.size();
    cpus.resize(known + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data() + known);
  }
  return cpus;
}

void on_each_host_thread(int threads, const std::function<void(int)>& work) {
#pragma omp parallel num_threads(threads)
  work(omp_get_thread_num());
}
#else
bool has_host_threads() { return false; }
std::vector<int> host_thread_places() { return {}; }
void on_each_host_thread(int /*threads*/, const std::function<void(int)>& work) { work(0); }
#endif

}  // namespace portolan::portable::arch
