portolan_add_test(window window_test.cpp MAIN mpi LINK portolan::comm_window RANKS 1 2 3)
