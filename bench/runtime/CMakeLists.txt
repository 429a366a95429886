portolan_add_library(bench_runtime
  overheads.cpp
  PUBLIC portolan::harness
  PRIVATE portolan::portable)
