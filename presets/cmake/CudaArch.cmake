include_guard()

# Sets OUT to the compute capability to build for: PORTOLAN_CUDA_ARCH, or the first GPU's.
function(portolan_cuda_capability out)
  set(capability ${PORTOLAN_CUDA_ARCH})
  if(capability STREQUAL "native")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE listed ERROR_QUIET)
    if(listed MATCHES "^([0-9]+)\\.([0-9])")
      set(capability ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    else()
      set(capability 90)
      message(STATUS "No GPU found: building for sm_90. Choose another with PORTOLAN_CUDA_ARCH")
    endif()
  endif()
  set(${out} ${capability} PARENT_SCOPE)
endfunction()

# Sets OUT to the name that Kokkos VERSION gives to the architecture to build for.
function(portolan_kokkos_cuda_arch version out)
  portolan_cuda_capability(capability)
  set(names VOLTA70 TURING75 AMPERE80 AMPERE86 HOPPER90)
  if(version VERSION_GREATER_EQUAL 5)
    list(APPEND names AMPERE87 ADA89 BLACKWELL100 BLACKWELL103 BLACKWELL120)
  elseif(capability MATCHES "^8[79]$")
    set(capability 86) # the newest code of that family that Kokkos 3.4 can make
  endif()
  if(NOT names MATCHES "[A-Z]+${capability}(;|$)")
    message(FATAL_ERROR "Kokkos ${version} cannot build for compute capability '${capability}'. "
                        "It knows ${names}. Set PORTOLAN_CUDA_ARCH, or Kokkos_ROOT to a newer Kokkos.")
  endif()
  string(REPLACE ";" "" name "${CMAKE_MATCH_0}")
  set(${out} ${name} PARENT_SCOPE)
endfunction()
