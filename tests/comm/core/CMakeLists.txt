portolan_add_test(comm_core mpi_test.cpp MAIN mpi RANKS 1 2 3 4)
