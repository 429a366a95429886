# How this project declares tests.
include_guard()

# Tests run as root in containers, oversubscribe small machines, and stay on shared memory and
# loopback. Other MPI libraries ignore these variables.
set(PORTOLAN_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo UCX_TLS=sm,self
    OMP_WAIT_POLICY=passive)

# portolan_add_command_test(NAME [RANKS counts...] [TIMEOUT seconds] [LABEL plain] COMMAND words...)
#
# Runs the command as it is, or as NAME.npN under the MPI launcher for each count in RANKS.
# Exit status 77 is a skip. The label "plain" marks a test that is the same on every back end.
function(portolan_add_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TIMEOUT;LABEL" "RANKS;COMMAND")
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  set(tests "")
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.np${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
             ${MPIEXEC_PREFLAGS} ${arg_COMMAND})
    set_tests_properties(${name}.np${ranks} PROPERTIES PROCESSORS ${ranks})
    list(APPEND tests ${name}.np${ranks})
  endforeach()
  if(NOT tests)
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set(tests ${name})
  endif()
  set_tests_properties(${tests} PROPERTIES TIMEOUT ${arg_TIMEOUT} SKIP_RETURN_CODE 77
                       LABELS "${arg_LABEL}"
                       ENVIRONMENT "${PORTOLAN_TEST_ENVIRONMENT}")
endfunction()

# portolan_add_test(NAME SOURCES... MAIN plain|mpi|kokkos [LINK libraries...] [RANKS counts...]
#                   [TIMEOUT seconds])
#
# A GoogleTest program, build/PRESET/tests/NAME_test. MAIN says what runs around the tests:
# nothing, MPI, or MPI and Kokkos. The last skips where a GPU is needed and missing.
function(portolan_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MAIN;TIMEOUT" "LINK;RANKS")
  add_executable(${name}_test ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} portolan::test_main_${arg_MAIN})
  portolan_compile_options(${name}_test)
  # Tests need right answers, not fast ones, and the optimiser dominates their build time.
  target_compile_options(${name}_test PRIVATE $<$<NOT:$<STREQUAL:${PORTOLAN_BACKEND},CUDA>>:-O1>)
  if(NOT arg_MAIN STREQUAL "kokkos")
    set(label plain)
  endif()
  portolan_add_command_test(${name} RANKS ${arg_RANKS} TIMEOUT ${arg_TIMEOUT} LABEL ${label}
                            COMMAND $<TARGET_FILE:${name}_test>)
endfunction()
