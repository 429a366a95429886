portolan_require(GTest 1.12)
include(Testing)

add_subdirectory(support)
add_subdirectory(comm)
add_subdirectory(examples)
if(PORTOLAN_BUILD_BENCH)
  add_subdirectory(bench)
endif()
