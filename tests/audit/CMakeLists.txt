# Only an optimised build without instrumentation has the loops that the benchmarks count on.
if(NOT TARGET asm OR NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR PORTOLAN_SANITIZE)
  return()
endif()

portolan_add_asm(foldable.cpp portolan_portable)
set_target_properties(asm_foldable_object PROPERTIES EXPORT_COMPILE_COMMANDS ON) # for clang-tidy
portolan_add_test(audit audit_test.cpp listing.cpp MAIN plain)
set_tests_properties(audit PROPERTIES LABELS "") # each back end has its own assembly
add_dependencies(audit_test asm_bytes_and_flops asm_foldable asm_stream asm_tiles)
# Kokkos's compiler launcher would strip the quotes from a definition on the command line.
file(CONFIGURE OUTPUT asm_files.hpp CONTENT [[
#pragma once
#define PORTOLAN_ASM_DIR "@PORTOLAN_ASM_DIR@"
#define PORTOLAN_ASM_SUFFIX "@PORTOLAN_ASM_SUFFIX@"
]] @ONLY)
target_include_directories(audit_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
