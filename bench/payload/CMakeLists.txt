# What the p2p and rma families share: buffers, their contents, and checked measurements of them.
portolan_add_library(bench_payload
  account.cpp
  region.cpp
  values.cpp
  PUBLIC portolan::harness portolan::comm_window)
