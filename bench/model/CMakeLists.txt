# Models see only result data and schedules. Nothing here needs Kokkos or MPI.
portolan_add_library(model
  collective_model.cpp
  evidence.cpp
  fit.cpp
  links.cpp
  predict_collective.cpp
  predict_scale.cpp
  predict_tile.cpp
  scale_model.cpp
  schedule_cost.cpp
  tile_model.cpp
  wording.cpp
  PUBLIC portolan::results portolan::schedule)
# A prediction takes a moment either way, and the optimiser doubles the time to build this.
target_compile_options(portolan_model PRIVATE -O1)
