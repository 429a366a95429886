portolan_add_test(halo cost_test.cpp halo_test.cpp property_test.cpp specimen.cpp
                  MAIN kokkos LINK portolan::comm test_allocations RANKS 1 2 3 4 5 6)
portolan_add_command_test(halo.two_hosts
  COMMAND ${PROJECT_SOURCE_DIR}/tests/support/two-hosts 2 1 --mca osc sm,pt2pt $<TARGET_FILE:halo_test>)
