portolan_add_library(bench_p2p
  link.cpp
  matrix.cpp
  p2p.cpp
  PUBLIC portolan::harness PRIVATE portolan::bench_payload)
