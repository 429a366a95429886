portolan_require(fmt 9)
portolan_require(nlohmann_json 3.11)
portolan_require(CLI11 2.1)
portolan_require(simdjson "")  # it takes only the same minor version as compatible
portolan_provide_kokkos_kernels()

add_subdirectory(results)
add_subdirectory(chart)
add_subdirectory(report)
add_subdirectory(model)
add_subdirectory(harness)
add_subdirectory(halo)

add_subdirectory(memory)
add_subdirectory(compute)
add_subdirectory(runtime)
add_subdirectory(payload)
add_subdirectory(p2p)
add_subdirectory(collective)
add_subdirectory(rma)
add_subdirectory(kernels)

add_subdirectory(bytes_and_flops)
add_subdirectory(cli)

if(PORTOLAN_BACKEND STREQUAL "CUDA")
  # {fmt} 9 takes nvcc for a compiler without constexpr, and then fails its own format checks.
  target_compile_definitions(portolan_portable INTERFACE $<BUILD_INTERFACE:FMT_USE_CONSTEXPR=1>)
endif()
