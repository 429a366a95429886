portolan_add_library(test_support
  run_tests.cpp
  PUBLIC GTest::gmock portolan::comm_core)

add_library(test_main_plain INTERFACE)
add_library(portolan::test_main_plain ALIAS test_main_plain)
target_link_libraries(test_main_plain INTERFACE GTest::gmock GTest::gmock_main)

portolan_add_library(test_main_mpi mpi_main.cpp PUBLIC portolan::test_support)
portolan_add_library(test_main_kokkos kokkos_main.cpp
  PUBLIC portolan::test_support PRIVATE portolan::arch)

if(PORTOLAN_BUILD_BENCH)
  portolan_add_library(test_measure measure.cpp PUBLIC portolan::harness)
endif()
