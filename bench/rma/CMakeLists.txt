portolan_add_library(bench_rma
  border.cpp
  catalogue.cpp
  datatypes.cpp
  pattern.cpp
  polling.cpp
  rig.cpp
  rma.cpp
  script.cpp
  streams.cpp
  synchronisation.cpp
  traffic.cpp
  transfers.cpp
  two_sided.cpp
  windows.cpp
  PUBLIC portolan::harness PRIVATE portolan::bench_payload)
