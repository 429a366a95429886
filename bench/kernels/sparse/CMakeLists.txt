# Sparse matrices on the host, generated or read. Nothing here needs Kokkos or MPI.
find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(CHOLMOD_LIBRARY cholmod)

portolan_add_library(sparse generate.cpp market_text.cpp matrix_market.cpp PUBLIC portolan::results)
if(CHOLMOD_INCLUDE_DIR AND CHOLMOD_LIBRARY)
  target_include_directories(portolan_sparse SYSTEM PRIVATE "${CHOLMOD_INCLUDE_DIR}")
  target_link_libraries(portolan_sparse PRIVATE "${CHOLMOD_LIBRARY}")
  target_compile_definitions(portolan_sparse PUBLIC PORTOLAN_HAS_CHOLMOD)
else()
  message(STATUS "CHOLMOD: not found, so kernels/spmv takes generated matrices only")
endif()
