# What `cmake --install` and CPack deliver: the programs, the library and its CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

get_property(programs GLOBAL PROPERTY PORTOLAN_PROGRAMS)
get_property(libraries GLOBAL PROPERTY PORTOLAN_LIBRARIES)
if(programs)
  install(TARGETS ${programs})
  add_custom_target(programs DEPENDS ${programs})
endif()
install(TARGETS ${libraries} EXPORT portolan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY portable comm DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/portolan
        FILES_MATCHING PATTERN "*.hpp" PATTERN blas EXCLUDE) # only the benchmarks link a BLAS
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The library works only with the Kokkos that it was built with. One that this build made goes
# along, in a folder of its own, where it cannot replace or shadow another.
if(PORTOLAN_BUILT_KOKKOS)
  set(kokkos_home ${CMAKE_INSTALL_LIBDIR}/portolan/kokkos)
  cmake_path(SET kokkos_prefix NORMALIZE "${Kokkos_DIR}/../../../")
  install(DIRECTORY "${kokkos_prefix}" DESTINATION ${kokkos_home} USE_SOURCE_PERMISSIONS
          PATTERN complete EXCLUDE)
  set(KOKKOS_PACKAGE ${kokkos_home}/lib/cmake/Kokkos)
else()
  set(KOKKOS_PACKAGE "${Kokkos_DIR}")
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/portolan)
install(EXPORT portolan NAMESPACE portolan:: FILE portolan-targets.cmake DESTINATION ${package_dir})
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/portolan-config.cmake.in"
  package/portolan-config.cmake INSTALL_DESTINATION ${package_dir} PATH_VARS KOKKOS_PACKAGE)
write_basic_package_version_file(package/portolan-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION ${package_dir})

string(TOLOWER "portolan-${PROJECT_VERSION}-${PORTOLAN_BACKEND}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
