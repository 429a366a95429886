add_subdirectory(sparse)

portolan_add_library(bench_kernels
  cg.cpp
  cg_vectors.cpp
  kernels.cpp
  tiles.cpp
  PUBLIC portolan::harness portolan::bench_halo
  PRIVATE portolan::comm portolan::sparse portolan::bench_memory)
# A sum vectorises only if the compiler may reorder its terms.
if(NOT PORTOLAN_BACKEND STREQUAL "CUDA")
  set_source_files_properties(cg_vectors.cpp PROPERTIES
    COMPILE_OPTIONS "-fassociative-math;-fno-signed-zeros;-fno-trapping-math")
endif()

if(TARGET Kokkos::kokkoskernels)
  add_subdirectory("${PROJECT_SOURCE_DIR}/portable/arch/blas" blas)
  portolan_add_library(kokkos_kernels kokkos_blas.cpp kokkos_sparse.cpp
    PRIVATE portolan::arch portolan::vendor_blas Kokkos::kokkoskernels)
  target_sources(portolan_bench_kernels PRIVATE dense.cpp roofline.cpp route.cpp spmv.cpp)
  target_link_libraries(portolan_bench_kernels PRIVATE
    portolan::kokkos_kernels portolan::vendor_blas portolan::bench_compute)
  target_compile_definitions(portolan_bench_kernels PUBLIC PORTOLAN_HAS_KOKKOS_KERNELS)
endif()
