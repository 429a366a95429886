portolan_add_test(node memory_test.cpp compute_test.cpp MAIN kokkos RANKS 1
  LINK portolan::test_measure portolan::portable
       portolan::bench_memory portolan::bench_compute portolan::bench_runtime)
