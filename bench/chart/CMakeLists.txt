# What the results of the node benchmarks say of a machine. Nothing here needs Kokkos or MPI.
portolan_add_library(chart
  node_chart.cpp
  plateaus.cpp
  slow_nodes.cpp
  summary.cpp
  PUBLIC portolan::results)
