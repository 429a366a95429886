portolan_add_test(bench_halo benchmarks_test.cpp stencil_test.cpp MAIN kokkos
                  LINK portolan::bench_halo portolan::comm portolan::test_measure RANKS 1 2 3 4)
