portolan_add_library(bench_collective_workload
  pattern.cpp
  workload.cpp
  PUBLIC portolan::comm_executor PRIVATE portolan::comm)

portolan_add_library(bench_collective
  case.cpp
  collective.cpp
  command.cpp
  nccl_table.cpp
  pull.cpp
  pull_windows.cpp
  schedule_command.cpp
  timing.cpp
  PUBLIC portolan::harness portolan::bench_collective_workload
  PRIVATE portolan::comm_window portolan::schedule_json)

# Open MPI's OpenSHMEM stands beside its MPI library. Only that one fits the MPI that we link.
list(GET MPI_CXX_LIBRARIES 0 mpi_library)
cmake_path(GET mpi_library PARENT_PATH mpi_folder)
find_library(PORTOLAN_SHMEM_LIBRARY oshmem PATHS "${mpi_folder}" NO_DEFAULT_PATH)
find_path(PORTOLAN_SHMEM_INCLUDE shmem.h PATHS ${MPI_CXX_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(PORTOLAN_SHMEM_LIBRARY AND PORTOLAN_SHMEM_INCLUDE)
  portolan_add_program(pull_broadcast_shmem pull_shmem.cpp
    LINK portolan::cli portolan::bench_collective "${PORTOLAN_SHMEM_LIBRARY}")
else()
  message(STATUS "OpenSHMEM: not found, so pull_broadcast_shmem is not built")
endif()
