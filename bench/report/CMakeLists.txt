# Reports, tables and comparisons, from result files alone. Nothing here needs Kokkos or MPI.
include(ChartJs)
portolan_provide_chart_js(chart_js)

file(GLOB page_parts CONFIGURE_DEPENDS page/*.js page/*.css page/*.html page/*.cmake)
add_custom_command(
  OUTPUT page_template.cpp
  COMMAND ${CMAKE_COMMAND} "-DCHART_JS=${chart_js}" -DOUTPUT=page_template.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake"
  DEPENDS ${page_parts} "${chart_js}"
  VERBATIM)

portolan_add_library(report
  commands.cpp
  csv.cpp
  facts.cpp
  gain.cpp
  links.cpp
  portability.cpp
  reading.cpp
  roofs.cpp
  settings.cpp
  source.cpp
  compare/comparison.cpp
  compare/comparison_text.cpp
  compare/noise.cpp
  findings/communication_findings.cpp
  findings/findings.cpp
  findings/node_findings.cpp
  page/html.cpp
  sections/listings.cpp
  sections/machine_section.cpp
  sections/portability_section.cpp
  sections/roofline_section.cpp
  sections/sections.cpp
  sections/sweep.cpp
  sections/sweep_sections.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp"
  PUBLIC portolan::chart
  PRIVATE nlohmann_json::nlohmann_json)
# This code spends its time in the allocator, so more optimisation only slows the build.
target_compile_options(portolan_report PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
