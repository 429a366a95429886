portolan_add_library(bench_memory
  latency.cpp
  stream.cpp
  transfer.cpp
  PUBLIC portolan::harness
  PRIVATE portolan::portable)
