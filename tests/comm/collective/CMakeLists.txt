portolan_add_test(collectives collectives_test.cpp large_test.cpp property_test.cpp reference.cpp
  MAIN kokkos LINK portolan::comm test_allocations RANKS 1 2 3 4 5 6)
portolan_add_test(selection selection_test.cpp MAIN plain LINK portolan::comm_executor)

# The executor is built once more, with ThreadSanitizer, and without Kokkos and its threads.
set(executor executor mailbox peer_memory program push rings)
list(TRANSFORM executor REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/comm/collective/\\1.cpp")
portolan_add_test(flag_protocol protocol_test.cpp reference.cpp ${executor}
  MAIN plain LINK portolan::comm_executor)
if(NOT PORTOLAN_SANITIZE)
  target_compile_options(flag_protocol_test PRIVATE -fsanitize=thread)
  target_link_options(flag_protocol_test PRIVATE -fsanitize=thread)
endif()

foreach(layout "2;1" "3;2")
  string(REPLACE ";" "+" name "${layout}")
  portolan_add_command_test(collectives.two_hosts.${name}
    COMMAND ${PROJECT_SOURCE_DIR}/tests/support/two-hosts ${layout} -x PORTOLAN_TRIALS=100
            $<TARGET_FILE:collectives_test>)
  # Its ranks yield their cores at every wait, which beside another test makes them crawl.
  set_tests_properties(collectives.two_hosts.${name} PROPERTIES RUN_SERIAL ON)
endforeach()
