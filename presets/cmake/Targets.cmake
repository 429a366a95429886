# How this project declares libraries and programs.
include_guard()

if(NOT PORTOLAN_CPU)
  set(PORTOLAN_CPU_FLAGS "")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(PORTOLAN_CPU_FLAGS -march=${PORTOLAN_CPU})
else()
  set(PORTOLAN_CPU_FLAGS -mcpu=${PORTOLAN_CPU})
endif()

add_library(portolan_leak_check OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/../leak_check.cpp")

# Gives TARGET the project's language level, tuning, warnings and sanitizers.
function(portolan_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    ${PORTOLAN_CPU_FLAGS} -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${PORTOLAN_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
    target_compile_options(${target} PRIVATE -Wno-restrict) # it misfires inside std::string
  endif()
  if(PORTOLAN_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${PORTOLAN_SANITIZE}
                           -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${PORTOLAN_SANITIZE})
  endif()
  get_target_property(type ${target} TYPE)
  if(PORTOLAN_SANITIZE MATCHES "address" AND type STREQUAL "EXECUTABLE")
    target_link_libraries(${target} PRIVATE portolan_leak_check)
  endif()
endfunction()

# portolan_add_library(NAME SOURCES... [PUBLIC libraries...] [PRIVATE libraries...])
#
# Declares portolan::NAME. Whoever links it includes the current folder's headers as
# <portolan/FOLDER/header.hpp>. Each library has an include root of its own that holds a link to
# just that folder, so an include against the direction of the dependencies does not compile.
function(portolan_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  set(root "${PROJECT_BINARY_DIR}/include/${name}")
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}"
             OUTPUT_VARIABLE folder)
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/portolan/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/portolan/${folder}" SYMBOLIC)

  add_library(portolan_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  add_library(portolan::${name} ALIAS portolan_${name})
  set_target_properties(portolan_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(portolan_${name} PUBLIC "$<BUILD_INTERFACE:${root}>")
  target_link_libraries(portolan_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  portolan_compile_options(portolan_${name})
  if(folder MATCHES "^(portable|comm)" AND NOT folder MATCHES "blas$") # what gets installed
    set_property(GLOBAL APPEND PROPERTY PORTOLAN_LIBRARIES portolan_${name})
  endif()
endfunction()

# portolan_add_program(NAME SOURCES... [LINK libraries...]): a program in the build's bin folder.
function(portolan_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
                        INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  portolan_compile_options(${name})
  set_property(GLOBAL APPEND PROPERTY PORTOLAN_PROGRAMS ${name})
endfunction()
