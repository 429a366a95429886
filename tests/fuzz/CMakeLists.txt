portolan_add_library(fuzz_targets
  input.cpp
  matrices.cpp
  result_files.cpp
  schedules.cpp
  typed_text.cpp
  PRIVATE portolan::harness portolan::model portolan::report portolan::schedule_json portolan::sparse)
# Not a definition on the command line, where Kokkos's compiler launcher would drop its quotes.
file(CONFIGURE OUTPUT examples_folder.hpp @ONLY CONTENT
     [[inline constexpr const char* examples_folder = R"(@PROJECT_SOURCE_DIR@/docs/examples)";]])
target_include_directories(portolan_fuzz_targets SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(portolan_fuzz_targets PRIVATE -O1)
# Under the sanitizers this warning misfires inside <regex>.
set_property(SOURCE typed_text.cpp PROPERTY COMPILE_OPTIONS
             $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

portolan_add_test(fuzz_replay replay_test.cpp MAIN plain LINK portolan::fuzz_targets)

# Every build compiles this, so that it cannot rot. Only clang has the library that it links.
add_library(fuzz_entry OBJECT fuzz.cpp)
target_link_libraries(fuzz_entry PUBLIC portolan::fuzz_targets)
portolan_compile_options(fuzz_entry)
if(PORTOLAN_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_entry)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
