include_guard()
include(FetchContent)
include(Pins)

# portolan_require(NAME MINIMUM_VERSION): the installed package, else its pinned download.
macro(portolan_require name version)
  list(GET PORTOLAN_PIN_${name} 0 _url)
  list(GET PORTOLAN_PIN_${name} 1 _hash)
  FetchContent_Declare(${name} URL ${_url} URL_HASH SHA256=${_hash} INACTIVITY_TIMEOUT 10 SYSTEM
                       FIND_PACKAGE_ARGS ${version} GLOBAL)
  FetchContent_MakeAvailable(${name})
endmacro()
