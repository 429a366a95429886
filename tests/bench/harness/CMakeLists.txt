portolan_add_test(harness input_test.cpp placement_test.cpp storage_test.cpp
  MAIN plain LINK portolan::harness)
portolan_add_test(verdict verdict_test.cpp MAIN kokkos LINK portolan::test_measure RANKS 1 2 3 4)
