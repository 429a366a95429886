add_subdirectory(arch)

portolan_add_library(portable
  bytes_and_flops.cpp
  chase.cpp
  counters.cpp
  dependent_chain.cpp
  reduce.cpp
  stencil.cpp
  stream.cpp
  strided_copy.cpp
  tiles.cpp
  PUBLIC portolan::arch Kokkos::kokkos)
# Tuned for Zen, GCC splits an FMA that feeds itself in a loop, which halves the peak rate.
target_compile_options(portolan_portable PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0> -ffp-contract=fast)
