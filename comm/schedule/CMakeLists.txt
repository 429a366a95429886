# Collective algorithms as data. Needs neither Kokkos nor MPI, so that models can use it too.
portolan_add_library(schedule
  builder.cpp
  check.cpp
  generate.cpp
  schedule.cpp
  tree.cpp)
