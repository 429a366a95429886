# A target of its own, so that portolan::comm does not need a JSON library.
portolan_require(nlohmann_json 3.11)
portolan_add_library(schedule_json
  json.cpp
  PUBLIC portolan::schedule
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The JSON library is slow to optimise, and schedules are read once.
target_compile_options(portolan_schedule_json PRIVATE -O1)
