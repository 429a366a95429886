# Collective algorithms as data. Needs neither Kokkos nor MPI, so that models can use it too.
portolan_add_library(schedule
  builder.cpp
  check.cpp
  generate.cpp
  schedule.cpp
  tree.cpp)

option(PORTOLAN_SCHEDULE_JSON "Build portolan::schedule_json even without the benchmarks" OFF)
if(PORTOLAN_SCHEDULE_JSON OR PORTOLAN_BUILD_BENCH)
  add_subdirectory(json)
endif()
