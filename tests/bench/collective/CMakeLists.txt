portolan_add_test(bench_collective collective_test.cpp
  MAIN kokkos LINK portolan::bench_collective portolan::test_measure RANKS 3)

set(launch ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS})
if(NOT PORTOLAN_BACKEND STREQUAL CUDA)
  portolan_add_command_test(collective_command LABEL plain
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:portolan> ${launch})
  portolan_add_command_test(pull_broadcast RANKS 3 COMMAND $<TARGET_FILE:portolan>
    run collective/pull_broadcast --quick -a bytes=8,10000 -a root=1 -a threads=1,2)
  if(TARGET pull_broadcast_shmem AND NOT PORTOLAN_SANITIZE)
    portolan_add_command_test(pull_broadcast_shmem RANKS 2
      COMMAND $<TARGET_FILE:pull_broadcast_shmem> bytes=10000 root=1 threads=2)
  endif()
endif()
