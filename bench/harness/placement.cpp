#include <portolan/bench/harness/placement.hpp>

#include <cstdlib>

#include <portolan/bench/results/error.hpp>
#include <portolan/portable/arch/host_threads.hpp>

namespace portolan::bench {

namespace arch = portable::arch;

std::optional<std::size_t> asked_threads() {
  constexpr long most = 4096;
  const char* text = std::getenv("OMP_NUM_THREADS");
  if (text == nullptr || *text == '\0') return std::nullopt;
  const long count = std::strtol(text, nullptr, 10);  // further numbers are for nested regions
  if (count < 1 || count > most) {
    throw InputError{"OMP_NUM_THREADS is '{}', not a number from 1 to {}", text, most};
  }
  return count;
}

void require_device() {
  if (const auto reason = arch::why_no_gpu()) {
    throw InputError{
        "this is the CUDA build, and there is no usable GPU here ({}); the openmp "
        "preset charts CPUs",
        *reason};
  }
}

Placement::Placement(const Hardware& hardware, const std::vector<CpuSet>& masks, std::size_t me)
    : share_{share_cores(hardware.cores(), masks, me)} {
  if (arch::needs_gpu()) {
    require_device();
    gpu_ = static_cast<int>(me) % arch::gpu_count();
    share_.threads = {cpus()};  // the driver's helper threads inherit this mask and need room
  } else if (!arch::has_host_threads()) {
    share_ = with_threads(share_, 1);
  } else if (const auto count = asked_threads()) {
    share_ = with_threads(share_, *count);
  }
  hardware.bind_this_thread(cpus());
  runtime_.emplace(threads(), gpu_.value_or(0));
  arch::on_each_host_thread(threads(),
                            [&](int thread) { hardware.bind_this_thread(share_.threads[thread]); });
}

std::optional<std::string> placement_note(const Hardware& hardware, const CpuSet& used,
                                          int threads) {
  if (threads > std::ssize(used)) {
    return fmt::format(
        "{} ranks and threads share {} logical CPUs, so they take turns and times "
        "are slower than the machine",
        threads, used.size());
  }
  const int cores = hardware.describe(used).cores;
  if (arch::has_host_threads() && cores < std::ssize(hardware.cores())) {
    return fmt::format(
        "using {} of this node's {} cores (CPUs {}), as its ranks' binding, their "
        "number and OMP_NUM_THREADS allow",
        cores, hardware.cores().size(), to_string(used));
  }
  return std::nullopt;
}

}  // namespace portolan::bench
