#include <portolan/bench/harness/describe.hpp>

#include <algorithm>
#include <array>
#include <ctime>

#include <fmt/chrono.h>
#include <hwloc.h>
#include <unistd.h>

#include <portolan/bench/harness/build_info.hpp>
#include <portolan/bench/harness/free_memory.hpp>
#include <portolan/comm/core/mpi.hpp>
#include <portolan/portable/arch/cpu_clock.hpp>
#include <portolan/portable/arch/device.hpp>

namespace portolan::bench {
namespace {

namespace arch = portable::arch;

Processor describe_gpu(const arch::GpuProperties& gpu) {
  constexpr int line_bytes = 128;
  const auto giga = [](std::optional<double> rate) {
    return rate ? std::optional{*rate / 1e9} : std::nullopt;
  };
  return {.name = gpu.name,
          .cores = gpu.multiprocessors,
          .clock_hz = gpu.clock_hz,
          .memory_clock_hz = gpu.memory_clock_hz,
          .memory_bytes = gpu.memory_bytes,
          .free_bytes = arch::free_gpu_bytes(),
          .caches = {{1, gpu.l1_bytes, gpu.multiprocessors, line_bytes},
                     {2, gpu.l2_bytes, 1, line_bytes}},
          .peaks = {giga(gpu.peak_bytes_per_second), giga(gpu.peak_fp64_flops),
                    giga(gpu.peak_fp32_flops)}};
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  PORTOLAN_MPI(MPI_Get_library_version, text.data(), &length);
  std::string name{text.data()};
  std::ranges::replace(name, '\t', ' ');
  return name.substr(0, name.find_first_of(",\n"));
}

/// The variables that tune MPI, OpenMP, BLAS and CUDA. Result files get passed around, so this
/// names whole frameworks that hold tuning alone: launchers put keys and addresses in the others.
std::map<std::string, std::string> tuning_variables() {
  constexpr std::array prefixes{"OMP_",
                                "GOMP_",
                                "KMP_",
                                "OPENBLAS_",
                                "KOKKOS_",
                                "UCX_",
                                "FI_PROVIDER",
                                "MPIR_CVAR_",
                                "MPICH_GPU_",
                                "I_MPI_FABRICS",
                                "OMPI_MCA_btl",
                                "OMPI_MCA_coll",
                                "OMPI_MCA_osc",
                                "OMPI_MCA_mtl",
                                "OMPI_MCA_pml",
                                "OMPI_MCA_mpi_",
                                "OMPI_MCA_hwloc",
                                "OMPI_MCA_smsc",
                                "OMPI_MCA_opal_cuda",
                                "CUDA_VISIBLE_DEVICES",
                                "CUDA_LAUNCH_BLOCKING"};
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text{*entry};
    if (std::ranges::any_of(prefixes, [&](const char* start) { return text.starts_with(start); })) {
      const std::size_t equals = text.find('=');
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Machine describe_machine(const Hardware& hardware, const CpuSet& used) {
  Machine machine{.host = host_name(),
                  .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
                  .backend = arch::backend_name(),
                  .cpu = hardware.describe(used),
                  .system = hardware.system(),
                  .software = {{"portolan", build_info::version},
                               {"compiler", build_info::compiler},
                               {"flags", build_info::flags},
                               {"kokkos", arch::kokkos_version()},
                               {"mpi", mpi_library()},
                               {"hwloc", HWLOC_VERSION}},
                  .environment = tuning_variables()};
  machine.cpu.clock_hz = arch::measure_cpu_clock();
  machine.cpu.free_bytes = free_host_bytes();
  if (const auto gpu = arch::current_gpu()) {
    machine.gpu = describe_gpu(*gpu);
    machine.software["cuda"] = arch::cuda_version().value_or("");
    machine.software["cuda_driver"] = gpu->driver;
    machine.system["compute_capability"] = std::to_string(gpu->capability);
  }
  return machine;
}

}  // namespace portolan::bench
