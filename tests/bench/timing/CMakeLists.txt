portolan_add_test(timing timing_test.cpp MAIN mpi LINK portolan::harness RANKS 2 3)
