# One-sided communication. It needs no Kokkos, so plain C++ can link it by itself.
portolan_add_library(comm_window
  epoch.cpp
  layout.cpp
  room.cpp
  window.cpp
  PUBLIC portolan::comm_core)
