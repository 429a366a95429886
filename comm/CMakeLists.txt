add_subdirectory(core)
add_subdirectory(schedule)
add_subdirectory(window)

portolan_add_library(comm
  communicator.cpp
  transport/buffer.cpp
  transport/device_probe.cpp
  transport/segment.cpp
  transport/topology.cpp
  transport/waiter.cpp
  PUBLIC portolan::comm_core portolan::comm_window portolan::portable)
