portolan_add_library(bench_rma
  border.cpp
  catalogue.cpp
  datatypes.cpp
  lifetime.cpp
  polling.cpp
  progress.cpp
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
