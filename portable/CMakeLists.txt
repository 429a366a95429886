portolan_add_library(portable
  arch/runtime.cpp
  PUBLIC Kokkos::kokkos)
