# The part of the library that needs MPI but not Kokkos, which plain C++ links by itself.
portolan_add_library(comm_core
  agree.cpp
  mpi.cpp
  PUBLIC MPI::MPI_CXX)
