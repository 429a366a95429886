# Only benchmarks link this, and only where there is a Kokkos Kernels: it brings the library.
portolan_add_library(vendor_blas vendor_blas.cpp PRIVATE portolan::arch Kokkos::kokkoskernels)
