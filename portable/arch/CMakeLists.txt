# The headers of these sources need no Kokkos, so plain C++ can link this target by itself.
portolan_add_library(arch
  allocation.cpp
  cpu_clock.cpp
  device.cpp
  host_threads.cpp
  pages.cpp
  runtime.cpp
  sharing.cpp
  PRIVATE Kokkos::kokkos)
