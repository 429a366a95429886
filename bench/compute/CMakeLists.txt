portolan_add_library(bench_compute
  instruction_latency.cpp
  throughput.cpp
  workload.cpp
  PUBLIC portolan::harness
  PRIVATE portolan::portable)
