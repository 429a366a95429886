# Prints where the first installed Kokkos is, its version and its default back end.
cmake_minimum_required(VERSION 3.25)
project(kokkos_probe LANGUAGES CXX)

find_package(Kokkos QUIET CONFIG)
if(Kokkos_FOUND)
  # Kokkos runs on the first of these that it was built with.
  foreach(backend CUDA HIP SYCL OPENMPTARGET OPENACC OPENMP THREADS PTHREAD HPX SERIAL)
    if(backend IN_LIST Kokkos_DEVICES)
      message(STATUS "candidate=${Kokkos_DIR}")
      message(STATUS "version=${Kokkos_VERSION}")
      message(STATUS "default=${backend}")
      break()
    endif()
  endforeach()
endif()
