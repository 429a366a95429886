#pragma once
// The functions behind the family's benchmarks. This header needs no Kokkos.

#include <portolan/bench/halo/benchmarks.hpp>
#include <portolan/bench/harness/state.hpp>

namespace portolan::bench::kernels {

// These five exist only in a build with Kokkos Kernels.
void axpby(State& state);
void dot(State& state);
void gemv(State& state);
void gemm(State& state);
void spmv(State& state);

void cg(State& state, halo::Sabotage sabotage = halo::Sabotage::none);
void tiles(State& state);

}  // namespace portolan::bench::kernels
