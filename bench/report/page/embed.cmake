# Fills page.html with its style and scripts, and writes it to OUTPUT as a C++ array.
# Run with cmake -P, given CHART_JS and OUTPUT.
file(READ "${CHART_JS}" chart_js)
file(GLOB parts "${CMAKE_CURRENT_LIST_DIR}/*.js" "${CMAKE_CURRENT_LIST_DIR}/*.css")
foreach(part IN LISTS parts)
  cmake_path(GET part FILENAME name)
  string(MAKE_C_IDENTIFIER "${name}" name)
  file(READ "${part}" ${name})
endforeach()
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "namespace portolan::bench::report {\n"
     "extern const char page_template[] = R\"embedded(${page})embedded\";\n}\n")
