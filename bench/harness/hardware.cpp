#include <portolan/bench/harness/hardware.hpp>

#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

#include <fmt/core.h>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <sched.h>
#include <unistd.h>

#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {
namespace {

/// The CPUs that this process was started on. Under OMP_PROC_BIND an OpenMP runtime, even one that
/// only a library brought in, narrows them as it loads; .preinit_array runs before that.
cpu_set_t first_mask[16];
void keep_first_mask() { sched_getaffinity(0, sizeof first_mask, first_mask); }
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = keep_first_mask;

using Bitmap = std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)>;

Bitmap to_bitmap(const CpuSet& cpus) {
  Bitmap bitmap{hwloc_bitmap_alloc(), hwloc_bitmap_free};
  for (const int cpu : cpus) hwloc_bitmap_set(bitmap.get(), cpu);
  return bitmap;
}

CpuSet to_set(hwloc_const_bitmap_t bitmap) {
  CpuSet cpus;
  for (int cpu = hwloc_bitmap_first(bitmap); cpu >= 0; cpu = hwloc_bitmap_next(bitmap, cpu)) {
    cpus.insert(cpu);
  }
  return cpus;
}

void check(int status, const char* what) {
  if (status != 0) throw std::system_error{errno, std::generic_category(), what};
}

/// The objects of `type` that hold any of `cpus`.
std::vector<hwloc_obj_t> covering(hwloc_topology_t topology, hwloc_const_bitmap_t cpus,
                                  hwloc_obj_type_t type) {
  std::vector<hwloc_obj_t> objects;
  hwloc_obj_t object = nullptr;
  while ((object = hwloc_get_next_obj_covering_cpuset_by_type(topology, cpus, type, object))) {
    objects.push_back(object);
  }
  return objects;
}

std::string info(hwloc_obj_t object, const char* name) {
  const char* value = object != nullptr ? hwloc_obj_get_info_by_name(object, name) : nullptr;
  return value != nullptr ? value : "unknown";
}

std::string first_line(const char* path) {
  std::string line = "unknown";
  std::ifstream file{path};
  std::getline(file, line);
  return line;
}

}  // namespace

Hardware::Hardware() {
  check(hwloc_topology_init(&topology_), "hwloc cannot start");
  check(hwloc_topology_load(topology_), "hwloc cannot read this node's topology");
}

Hardware::~Hardware() { hwloc_topology_destroy(topology_); }

std::vector<CpuSet> Hardware::cores() const {
  std::vector<CpuSet> cores;
  const int depth = hwloc_get_type_or_below_depth(topology_, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology_, depth, 0); core != nullptr;
       core = core->next_cousin) {
    cores.push_back(to_set(core->cpuset));
  }
  return cores;
}

CpuSet Hardware::own_cpus() const {
  const std::vector<int> places = portable::arch::host_thread_places();
  if (!places.empty()) return {places.begin(), places.end()};
  const Bitmap bitmap = to_bitmap({});
  hwloc_cpuset_from_glibc_sched_affinity(topology_, bitmap.get(), first_mask, sizeof first_mask);
  return to_set(bitmap.get());
}

CpuSet Hardware::cpus_of(pid_t process) const {
  const Bitmap bitmap = to_bitmap({});
  if (hwloc_get_proc_cpubind(topology_, process, bitmap.get(), HWLOC_CPUBIND_THREAD) != 0)
    return {};
  hwloc_bitmap_and(bitmap.get(), bitmap.get(), hwloc_topology_get_allowed_cpuset(topology_));
  return to_set(bitmap.get());
}

void Hardware::bind_this_thread(const CpuSet& cpus) const {
  check(hwloc_set_cpubind(topology_, to_bitmap(cpus).get(), HWLOC_CPUBIND_THREAD),
        "cannot bind a thread to its core");
}

Processor Hardware::describe(const CpuSet& cpus) const {
  const Bitmap used = to_bitmap(cpus);
  Processor processor{
      .name = info(hwloc_get_obj_by_type(topology_, HWLOC_OBJ_PACKAGE, 0), "CPUModel"),
      .cores = static_cast<int>(covering(topology_, used.get(), HWLOC_OBJ_CORE).size()),
      .memory_bytes = static_cast<std::int64_t>(hwloc_get_root_obj(topology_)->total_memory)};
  processor.name.erase(processor.name.find_last_not_of(' ') + 1);
  for (const auto type :
       {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L4CACHE}) {
    const auto instances = covering(topology_, used.get(), type);
    if (instances.empty()) continue;
    const auto& cache = instances.front()->attr->cache;
    processor.caches.push_back({.level = static_cast<int>(cache.depth),
                                .bytes = static_cast<std::int64_t>(cache.size),
                                .count = static_cast<int>(instances.size()),
                                .line_bytes = static_cast<int>(cache.linesize)});
  }
  return processor;
}

std::map<std::string, std::string> Hardware::system() const {
  hwloc_obj_t root = hwloc_get_root_obj(topology_);
  const auto count = [&](hwloc_obj_type_t type) {
    return std::to_string(hwloc_get_nbobjs_by_type(topology_, type));
  };
  return {
      {"os", fmt::format("{} {} {}", info(root, "OSName"), info(root, "OSRelease"),
                         info(root, "Architecture"))},
      {"packages", count(HWLOC_OBJ_PACKAGE)},
      {"numa_nodes", count(HWLOC_OBJ_NUMANODE)},
      {"cores", count(HWLOC_OBJ_CORE)},
      {"logical_cpus", count(HWLOC_OBJ_PU)},
      {"page_bytes", std::to_string(sysconf(_SC_PAGESIZE))},
      {"transparent_huge_pages", first_line("/sys/kernel/mm/transparent_hugepage/enabled")},
      {"governor", first_line("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")},
  };
}

std::string to_string(const CpuSet& cpus) {
  const Bitmap bitmap = to_bitmap(cpus);
  std::string text(hwloc_bitmap_list_snprintf(nullptr, 0, bitmap.get()), '\0');
  hwloc_bitmap_list_snprintf(text.data(), text.size() + 1, bitmap.get());
  return text;
}

}  // namespace portolan::bench
