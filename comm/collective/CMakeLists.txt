# What needs no Kokkos, and so need not go through a GPU's compiler. It uses only those headers of
# the transports and kernels that need none either.
portolan_add_library(comm_executor
  executor.cpp
  library.cpp
  mailbox.cpp
  operands.cpp
  options.cpp
  peer_memory.cpp
  program.cpp
  push.cpp
  rings.cpp
  selection.cpp
  PUBLIC portolan::comm_core portolan::schedule PRIVATE portolan::arch)
target_include_directories(portolan_comm_executor PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/comm>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/portable>")

target_sources(portolan_comm PRIVATE engine.cpp plan.cpp planner.cpp runner.cpp workspace.cpp)
target_link_libraries(portolan_comm PUBLIC portolan::comm_executor)
