add_subdirectory(arch)

portolan_add_library(portable
  stream.cpp
  PUBLIC portolan::arch Kokkos::kokkos)
