portolan_require(GTest 1.12)
include(Testing)

add_subdirectory(support)
add_subdirectory(comm)
