#include <portolan/bench/harness/launcher.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/hardware.hpp>
#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {
namespace {

constexpr const char* this_program = "/proc/self/exe";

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

[[noreturn]] void become(std::vector<std::string> words) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // The program that mpirun starts is this one, which the user has already chosen to run as root.
  setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
  setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
  // The ranks divide the cores themselves, and a machine of one core still needs two ranks.
  setenv("OMPI_MCA_hwloc_base_binding_policy", "none", 0);
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
  setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);
  setenv("OMPI_MCA_orte_execute_quiet", "1", 0);  // the ranks explain their own exit status
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  std::perror(argv.front());
  _exit(127);
}

}  // namespace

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
  execv(std::filesystem::read_symlink(this_program).c_str(), argv);
}

ExitStatus run_again(int ranks, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{std::filesystem::read_symlink(this_program)};
  if (ranks > 0) {
    words.insert(words.begin(),
                 {build_info::mpiexec, build_info::mpiexec_ranks_flag, std::to_string(ranks)});
  }
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Hardware hardware;
  hardware.bind_this_thread(hardware.own_cpus());  // the child inherits this thread's mask
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) become(words);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    throw std::runtime_error{fmt::format("cannot run {}: {}", words[0], std::strerror(errno))};
  }
  if (WIFSIGNALED(status)) {
    throw std::runtime_error{fmt::format("{} ended: {}", words[0], strsignal(WTERMSIG(status)))};
  }
  if (WEXITSTATUS(status) > static_cast<int>(ExitStatus::bad_input)) {
    throw std::runtime_error{fmt::format("{} ended with status {}", words[0], WEXITSTATUS(status))};
  }
  return static_cast<ExitStatus>(WEXITSTATUS(status));
}

}  // namespace portolan::bench
