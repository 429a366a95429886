#include <portolan/bench/harness/launcher.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <unistd.h>

#include <portolan/bench/harness/hardware.hpp>
#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {
namespace {

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

/// The rank that a launcher gave this process, or null.
const char* launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (is_set(name)) return std::getenv(name);
  }
  // A batch script has SLURM_PROCID too, but only srun's tasks belong to a step. An interactive
  // shell is a step with a reserved number of ten digits.
  const char* step = std::getenv("SLURM_STEP_ID");
  const bool task = step != nullptr && std::strlen(step) < 10 && !is_set("SLURM_PTY_PORT");
  return task ? std::getenv("SLURM_PROCID") : nullptr;
}

bool user_chose_binding() {
  constexpr std::array options{
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_orte_rankfile",
      "OMPI_MCA_rmaps_base_mapping_policy", "PRTE_MCA_hwloc_default_binding_policy"};
  const char* threads = std::getenv("OMP_NUM_THREADS");
  return std::ranges::any_of(options, is_set) ||
         (threads != nullptr && std::string_view{threads} == "1");
}

}  // namespace

std::string this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool under_launcher() { return launched_rank() != nullptr; }

bool is_first_process() { return !under_launcher() || std::string_view{launched_rank()} == "0"; }

int rank_on_node() {
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"}) {
    if (const char* text = std::getenv(name))
      return static_cast<int>(std::strtol(text, nullptr, 10));
  }
  return 0;
}

void undo_default_binding(char** argv) {
  constexpr const char* done = "PORTOLAN_UNBOUND";
  if (!portable::arch::has_host_threads() || !is_set("OMPI_COMM_WORLD_RANK") || is_set(done) ||
      user_chose_binding()) {
    return;
  }
  const Hardware hardware;
  const CpuSet launcher = hardware.cpus_of(getppid());
  if (launcher.size() <= hardware.own_cpus().size()) return;
  hardware.bind_this_thread(launcher);
  setenv(done, "1", 1);
  execv(this_program().c_str(), argv);
}

}  // namespace portolan::bench
