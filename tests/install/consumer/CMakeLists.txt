# A user's project. With PORTOLAN_GIT it takes Portolan through FetchContent, on its own Kokkos.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(PORTOLAN_GIT)
  find_package(Kokkos REQUIRED)
  include(FetchContent)
  FetchContent_Declare(portolan GIT_REPOSITORY ${PORTOLAN_GIT} GIT_TAG ${PORTOLAN_TAG})
  FetchContent_MakeAvailable(portolan)
else()
  find_package(portolan 0.1 REQUIRED)
endif()

add_executable(heat ../../examples/heat.cpp)
target_link_libraries(heat PRIVATE portolan::comm)

# Each of these headers is a translation unit by itself.
if(HEADERS)
  foreach(header IN LISTS HEADERS)
    file(CONFIGURE OUTPUT "alone/${header}.cpp" CONTENT "#include <portolan/${header}>\n")
    list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
  endforeach()
  add_library(alone OBJECT ${sources})
  target_link_libraries(alone PRIVATE portolan::comm)
endif()
