portolan_add_library(bench_halo
  domain.cpp
  exchange.cpp
  halo.cpp
  library.cpp
  plain_mpi.cpp
  stencil.cpp
  PUBLIC portolan::harness PRIVATE portolan::comm)
