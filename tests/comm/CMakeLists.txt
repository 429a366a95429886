# A target of its own, since a GPU's compiler would replace operator new on the device too.
add_library(test_allocations OBJECT allocations.cpp)
portolan_compile_options(test_allocations)

add_subdirectory(core)
add_subdirectory(transport)
add_subdirectory(schedule)
add_subdirectory(window)
add_subdirectory(grid)
add_subdirectory(halo)
add_subdirectory(collective)

portolan_add_test(soak soak_test.cpp collective/reference.cpp halo/specimen.cpp
                  MAIN kokkos LINK portolan::comm RANKS 3)
