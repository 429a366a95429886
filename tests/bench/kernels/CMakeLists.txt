portolan_add_test(sparse sparse_test.cpp MAIN plain LINK portolan::sparse)
portolan_add_test(kernels kernels_test.cpp peak_rule_test.cpp MAIN kokkos RANKS 1 3
                  LINK portolan::bench_kernels portolan::test_measure ${CMAKE_DL_LIBS})
