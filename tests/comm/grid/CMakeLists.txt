portolan_add_test(grid decomposition_test.cpp MAIN plain LINK portolan::comm)
