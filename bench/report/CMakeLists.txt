# Reports, tables and comparisons, from result files alone. Nothing here needs Kokkos or MPI.
include(ChartJs)
portolan_provide_chart_js(chart_js)

file(GLOB page_parts CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT page_template.cpp
  COMMAND ${CMAKE_COMMAND} "-DCHART_JS=${chart_js}" -DOUTPUT=page_template.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake"
  DEPENDS ${page_parts} "${chart_js}"
  VERBATIM)

portolan_add_library(report
  commands.cpp
  communication_findings.cpp
  comparison.cpp
  comparison_text.cpp
  csv.cpp
  facts.cpp
  findings.cpp
  gain.cpp
  html.cpp
  links.cpp
  listings.cpp
  machine_section.cpp
  node_findings.cpp
  noise.cpp
  portability.cpp
  portability_section.cpp
  reading.cpp
  roofline_section.cpp
  roofs.cpp
  sections.cpp
  settings.cpp
  source.cpp
  sweep.cpp
  sweep_sections.cpp
  words.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp"
  PUBLIC portolan::chart
  PRIVATE nlohmann_json::nlohmann_json)
# This code spends its time in the allocator, so more optimisation only slows the build.
target_compile_options(portolan_report PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
