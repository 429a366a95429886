portolan_add_library(portable
  arch/runtime.cpp
  arch/sharing.cpp
  PUBLIC Kokkos::kokkos)
