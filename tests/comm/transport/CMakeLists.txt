portolan_add_test(transport transport_test.cpp MAIN kokkos LINK portolan::comm RANKS 1 2 3 4)
