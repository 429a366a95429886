# The p2p and rma families, through a PMPI shim.
portolan_add_library(test_shim shim.cpp PUBLIC portolan::comm_core)
portolan_add_test(rma calls_test.cpp checks_test.cpp MAIN kokkos RANKS 1 2 3 4
  LINK portolan::test_shim portolan::test_measure portolan::bench_p2p portolan::bench_rma
       portolan::bench_payload)
