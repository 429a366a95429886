string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_target_property(kokkos_flags Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
string(REGEX MATCHALL "-(arch|fopenmp)[^;>]*" kokkos_flags "${kokkos_flags}")
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${PORTOLAN_CPU_FLAGS}
       ${kokkos_flags})
if(PORTOLAN_SANITIZE)
  string(APPEND flags " -fsanitize=${PORTOLAN_SANITIZE}")
endif()
configure_file(build_info.cpp.in build_info.cpp @ONLY)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET GLOBAL hwloc>=2.1)

# The harness reaches Kokkos only through portolan::arch, which keeps it out of nvcc.
portolan_add_library(harness
  axis.cpp
  benchmark.cpp
  cores.cpp
  crash_note.cpp
  describe.cpp
  free_memory.cpp
  global_clock.cpp
  guard.cpp
  hardware.cpp
  launcher.cpp
  measure_point.cpp
  obituary.cpp
  peak_rule.cpp
  placement.cpp
  plan.cpp
  progress.cpp
  run_again.cpp
  runner.cpp
  sampler.cpp
  session.cpp
  sizing.cpp
  start_line.cpp
  state.cpp
  suggest.cpp
  watchdog.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp"
  PUBLIC portolan::results portolan::comm_core portolan::arch
  PRIVATE PkgConfig::hwloc Threads::Threads)
