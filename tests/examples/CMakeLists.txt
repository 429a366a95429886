portolan_add_program(heat heat.cpp LINK portolan::comm)
set_target_properties(heat PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
portolan_add_command_test(heat RANKS 1 2 3 COMMAND $<TARGET_FILE:heat>)
if(PORTOLAN_BACKEND STREQUAL "CUDA")
  set_tests_properties(heat.np1 heat.np2 heat.np3 PROPERTIES SKIP_REGULAR_EXPRESSION
                       "cudaErrorNoDevice;cudaErrorInsufficientDriver;cudaErrorStubLibrary")
endif()

portolan_add_command_test(heat.in_manual LABEL plain
  COMMAND sh -c [[sed -n '/^\/\/ Heat spreading/,/^```/p' "$0" | sed '$d' | diff - "$1"]]
          ${PROJECT_SOURCE_DIR}/docs/halo.md ${CMAKE_CURRENT_SOURCE_DIR}/heat.cpp)
