add_subdirectory(core)
add_subdirectory(schedule)
add_subdirectory(window)

portolan_add_library(comm
  communicator.cpp
  grid/decompose.cpp
  grid/decomposition.cpp
  halo/choose.cpp
  halo/direct_reads.cpp
  halo/exchanger.cpp
  halo/field_memory.cpp
  halo/layout.cpp
  halo/move.cpp
  halo/move_table.cpp
  halo/options.cpp
  halo/passes.cpp
  halo/pattern.cpp
  halo/plan.cpp
  halo/row_walk.cpp
  halo/trial_timer.cpp
  transport/buffer.cpp
  transport/device_probe.cpp
  transport/one_sided_link.cpp
  transport/segment.cpp
  transport/shared_link.cpp
  transport/slots.cpp
  transport/topology.cpp
  transport/two_sided_link.cpp
  transport/waiter.cpp
  PUBLIC portolan::comm_core portolan::comm_window portolan::portable)

add_subdirectory(collective)
