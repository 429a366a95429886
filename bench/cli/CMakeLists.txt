portolan_add_library(cli
  families.cpp
  list.cpp
  result_table.cpp
  run.cpp
  survey.cpp
  PUBLIC portolan::harness portolan::report
  PRIVATE
  portolan::chart
  portolan::bench_memory
  portolan::bench_compute
  portolan::bench_runtime
  portolan::bench_p2p
  portolan::bench_halo
  portolan::bench_rma
  portolan::bench_collective
  portolan::bench_kernels
  )

# CLI11 is slow to compile and its speed does not matter, so only these files hold it, unoptimised.
portolan_add_program(portolan
  main.cpp
  options/collectives.cpp
  options/measuring.cpp
  options/predicting.cpp
  options/reporting.cpp
  LINK portolan::cli portolan::bench_collective portolan::model CLI11::CLI11)
target_compile_options(portolan PRIVATE -O0)
