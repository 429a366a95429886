# Fetches the source of Kokkos and Kokkos Kernels into PORTOLAN_DEPS_DIR and builds it there.
include_guard()
include(Pins)

# Folder names carry what they were made from, so that a new pin or patch never meets an old build.
file(SHA1 "${CMAKE_CURRENT_LIST_DIR}/../kokkos-3.4-hopper.patch" _patch_hash)
string(SUBSTRING ${_patch_hash} 0 8 _patch_hash)
set(PORTOLAN_KOKKOS_SOURCE "${PORTOLAN_DEPS_DIR}/source-${PORTOLAN_KOKKOS_RELEASE}-${_patch_hash}")

# Unpacks the pinned release of NAME as DIR/NAME. Sets ERROR to the reason if that fails.
function(_portolan_download_release name dir error)
  list(GET PORTOLAN_PIN_${name} 0 url)
  list(GET PORTOLAN_PIN_${name} 1 hash)
  set(archive "${dir}/${name}.tar.gz")
  # A firewall that drops packets would stall the connection for minutes, which only a total time
  # limit cuts short. So ask for one byte under such a limit before asking for the whole file.
  file(DOWNLOAD ${url} "${archive}" RANGE_START 0 RANGE_END 0 TIMEOUT 5 TLS_VERIFY ON STATUS status)
  if(status MATCHES "^0;")
    file(DOWNLOAD ${url} "${archive}" INACTIVITY_TIMEOUT 10 TLS_VERIFY ON STATUS status)
  endif()
  if(NOT status MATCHES "^0;")
    list(GET status 1 reason)
    set(${error} "${reason}" PARENT_SCOPE)
    return()
  endif()
  file(SHA256 "${archive}" found)
  if(NOT found STREQUAL hash)
    set(${error} "${url} has SHA-256 ${found}, not the pinned ${hash}" PARENT_SCOPE)
    return()
  endif()
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${dir}")
  file(REMOVE_RECURSE "${archive}" "${dir}/${name}")
  file(RENAME "${dir}/${name}-${PORTOLAN_KOKKOS_RELEASE}" "${dir}/${name}")
endfunction()

# Leaves kokkos and kokkos-kernels in PORTOLAN_KOKKOS_SOURCE, and sets the two OUT variables.
function(portolan_fetch_kokkos_source out_version out_origin)
  set(dir "${PORTOLAN_KOKKOS_SOURCE}")
  if(NOT EXISTS "${dir}/origin")
    set(error "")
    foreach(name kokkos kokkos-kernels)
      if(NOT error)
        _portolan_download_release(${name} "${dir}" error)
      endif()
    endforeach()
    if(NOT error)
      file(WRITE "${dir}/origin" "${PORTOLAN_KOKKOS_RELEASE}\nthe pinned upstream release\n")
    else()
      message(STATUS "Kokkos: upstream is out of reach (${error}); trying the Debian mirror")
      execute_process(COMMAND "${PROJECT_SOURCE_DIR}/presets/debian-kokkos" source "${dir}"
                      RESULT_VARIABLE failed ERROR_VARIABLE output OUTPUT_VARIABLE output)
      if(failed)
        message(FATAL_ERROR "No Kokkos with the ${PORTOLAN_BACKEND} back end is installed, upstream "
                "is out of reach (${error}), and the Debian mirror gave:\n${output}"
                "Install Kokkos 3.4 or newer and set Kokkos_ROOT.")
      endif()
      file(WRITE "${dir}/origin" "3.4.01\nDebian's trilinos source package\n")
    endif()
  endif()
  file(STRINGS "${dir}/origin" lines)
  list(POP_FRONT lines ${out_version} ${out_origin})
  return(PROPAGATE ${out_version} ${out_origin})
endfunction()

# Builds NAME with the CMake options that follow, unless an earlier configuration did, and sets
# PREFIX to where it is installed. Each compiler and set of options has a folder of its own.
function(portolan_build_kokkos_part name prefix)
  set(options -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_EXTENSIONS=OFF
              -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib
              -DCMAKE_POLICY_VERSION_MINIMUM=3.10 ${ARGN})
  string(SHA1 key "${PORTOLAN_KOKKOS_SOURCE};${options};${CMAKE_CXX_COMPILER_VERSION}")
  string(SUBSTRING ${key} 0 8 key)
  string(TOLOWER "${name}-${PORTOLAN_BACKEND}-${key}" folder)
  set(dir "${PORTOLAN_DEPS_DIR}/${folder}")
  set(${prefix} "${dir}" PARENT_SCOPE)
  if(EXISTS "${dir}/complete")
    return()
  endif()

  message(STATUS "Building ${name} in ${dir}, once")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  file(REMOVE_RECURSE "${dir}")
  execute_process(
    COMMAND ${CMAKE_COMMAND} -S "${PORTOLAN_KOKKOS_SOURCE}/${name}" -B "${dir}/build"
            -G "${CMAKE_GENERATOR}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
            "-DCMAKE_INSTALL_PREFIX=${dir}" ${options}
    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT failed)
    execute_process(COMMAND ${CMAKE_COMMAND} --build "${dir}/build" -j ${cores} --target install
                    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  endif()
  if(failed)
    message(FATAL_ERROR "${name} did not build:\n${output}")
  endif()
  file(REMOVE_RECURSE "${dir}/build")
  file(TOUCH "${dir}/complete")
endfunction()
