#include <portolan/bench/harness/run_again.hpp>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/hardware.hpp>
#include <portolan/bench/harness/launcher.hpp>

namespace portolan::bench {
namespace {

void leave_the_terminal() {
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  std::signal(SIGTTOU, SIG_IGN);  // it may still write there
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

/// Like waitpid. If this process is asked to end meanwhile, it ends the child first.
bool wait_for(pid_t child, int& status) {
  static std::atomic<pid_t> waited_for;
  static std::atomic<int> received;
  waited_for = child;
  const auto pass_on = [](int signal) {
    if (received.exchange(signal) == 0) kill(waited_for, SIGTERM);
  };
  std::vector<int> handled;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, SIG_IGN) == SIG_IGN) continue;  // as under nohup
    std::signal(signal, pass_on);
    handled.push_back(signal);
  }
  const bool ended = waitpid(child, &status, 0) == child;
  for (const int signal : handled) std::signal(signal, SIG_DFL);
  if (received != 0) std::raise(received);
  return ended;
}

}  // namespace

ExitStatus run_again(int ranks, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{this_program()};
  if (ranks > 0) {
    words.insert(words.begin(),
                 {build_info::mpiexec, build_info::mpiexec_ranks_flag, std::to_string(ranks)});
  }
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Hardware hardware;
  hardware.bind_this_thread(hardware.own_cpus());  // the child inherits this thread's mask
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    // A second signal, such as the terminal's own, would make mpirun leave without cleaning up.
    if (ranks > 0) leave_the_terminal();
    become(words);
  }
  int status = 0;
  std::string trouble;
  if (child < 0 || !wait_for(child, status)) {
    trouble = fmt::format("cannot be run: {}", std::strerror(errno));
  } else if (WIFSIGNALED(status)) {
    trouble = fmt::format("ended: {}", strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) > static_cast<int>(ExitStatus::bad_input)) {
    trouble = fmt::format("ended with status {}", WEXITSTATUS(status));
  } else {
    return static_cast<ExitStatus>(WEXITSTATUS(status));
  }
  fmt::print(stderr, "error: {} {}\n", words[0], trouble);
  return ExitStatus::failed;
}

}  // namespace portolan::bench
