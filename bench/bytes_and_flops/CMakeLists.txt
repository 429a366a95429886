portolan_add_program(bytes_and_flops main.cpp
  LINK portolan::bench_compute portolan::portable)
