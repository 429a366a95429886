portolan_add_test(report comparison_test.cpp findings_test.cpp portability_test.cpp
                  MAIN plain LINK portolan::report)
target_compile_options(report_test PRIVATE -O0)

# The system's Python comes first, since it is the one that sees the distribution's jsonschema.
find_program(PORTOLAN_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(subject compare csv files page schema)
  set(label plain)
  if(subject STREQUAL schema)
    set(label "") # it runs this build's survey
  endif()
  portolan_add_command_test(report_${subject} LABEL "${label}" COMMAND ${CMAKE_COMMAND} -E env
    "BIN=${PROJECT_BINARY_DIR}/bin" FAULTY= "BACKEND=${PORTOLAN_BACKEND}"
    "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../cli"
    ${PORTOLAN_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py")
endforeach()
set_tests_properties(report_schema PROPERTIES RUN_SERIAL ON) # the survey pins its threads
