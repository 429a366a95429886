# Result data and its file. Nothing here needs Kokkos or MPI.
portolan_add_library(results
  caches.cpp
  files.cpp
  journal.cpp
  json_read.cpp
  json_write.cpp
  result.cpp
  statistics.cpp
  table.cpp
  units.cpp
  words.cpp
  PUBLIC fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
