include_guard()
include(Pins)

# Sets OUT to chart.min.js: the installed one if it is version 3, else the pinned download.
function(portolan_provide_chart_js out)
  function(_portolan_is_chart_js_3 result candidate)
    file(READ "${candidate}" banner LIMIT 200)
    if(NOT banner MATCHES "Chart.js v3\\.")
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endfunction()
  find_file(PORTOLAN_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js
            VALIDATOR _portolan_is_chart_js_3 DOC "chart.min.js of Chart.js 3, for the report")
  set(${out} "${PORTOLAN_CHART_JS}" PARENT_SCOPE)
  if(PORTOLAN_CHART_JS)
    return()
  endif()

  list(GET PORTOLAN_PIN_chartjs 0 url)
  list(GET PORTOLAN_PIN_chartjs 1 hash)
  set(file "${PORTOLAN_DEPS_DIR}/chart.min.js")
  message(STATUS "Chart.js 3 is not installed (Debian: libjs-chart.js; or set PORTOLAN_CHART_JS), "
                 "so it comes from ${url}")
  file(DOWNLOAD ${url} "${file}" EXPECTED_HASH SHA256=${hash} TIMEOUT 30 TLS_VERIFY ON)
  set(${out} "${file}" PARENT_SCOPE)
endfunction()
