# `portolan run` on benchmarks that go wrong on purpose.
add_executable(faulty faulty.cpp)
target_link_libraries(faulty PRIVATE portolan::cli)
portolan_compile_options(faulty)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(area bytes_and_flops launch predict run survey watchdog)
  portolan_add_command_test(cli_${area} COMMAND ${CMAKE_COMMAND} -E env
    "BIN=${PROJECT_BINARY_DIR}/bin" "FAULTY=$<TARGET_FILE:faulty>" "MPIEXEC=${MPIEXEC_EXECUTABLE}"
    "BACKEND=${PORTOLAN_BACKEND}" "SANITIZE=${PORTOLAN_SANITIZE}"
    ${Python3_EXECUTABLE} -B "${CMAKE_CURRENT_SOURCE_DIR}/${area}_test.py")
  set_tests_properties(cli_${area} PROPERTIES RUN_SERIAL ON) # they pin their threads
endforeach()
